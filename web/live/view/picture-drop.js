// Takes the visitor's pictures, dropped anywhere on the page or chosen in a dialogue.

import { find } from "../../shared/dom.js";

/**
 * @param {HTMLElement} root
 * @param {(files: File[]) => void} onFiles
 */
export function acceptPictures(root, onFiles) {
  const chooser = find(root, "#pictures", HTMLInputElement);
  find(root, "#choose-pictures").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) onFiles([...chooser.files]);
    // So that choosing the same files again counts as a change.
    chooser.value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("dropping", type === "dragover");
      if (type === "drop") onFiles([...event.dataTransfer.files]);
    });
  }
}
