// The page's half of `Picker`: a button that sends the chosen file in pieces.
const PIECE = 4e6; // Bytes.

async function send(model, file) {
  const nothing = new ArrayBuffer(0); // Stands for a file that is too large, or unreadable.
  const fits = file.size <= model.get("limit");
  const content = fits ? await file.arrayBuffer().catch(() => nothing) : nothing;
  let start = 0;
  do {
    const end = start + PIECE;
    const about = { name: file.name, size: file.size, start, last: end >= content.byteLength };
    model.send(about, undefined, [content.slice(start, end)]);
    start = end;
  } while (start < content.byteLength);
}

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.style.display = "none";
  input.onchange = () => {
    for (const file of input.files) send(model, file);
    input.value = ""; // So that the same file may be chosen again.
  };

  const button = document.createElement("button");
  button.className = "jupyter-widgets jupyter-button widget-button";
  button.style.width = "auto";
  button.onclick = () => input.click();
  const write = () => (button.textContent = model.get("text"));
  model.on("change:text", write);
  write();
  el.append(button, input);
}

export default { render };
