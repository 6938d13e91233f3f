// Fits Gabors off the page's thread, so that the slider never waits for one.
import { expose } from "comlink";
import { fitGabor } from "../shared/gabor.js";

expose(fitGabor);
