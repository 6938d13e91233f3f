// Runs are driven from a worker, so that the page stays responsive and a hidden tab keeps going.

import { expose } from "comlink";
import { Trainer } from "./trainer.js";

expose(Trainer);
