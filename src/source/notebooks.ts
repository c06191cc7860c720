import { asShape, listOf, object, parseJson, text } from "../system/shape.ts";

const cellsShape = object({ cells: listOf(object({ cell_type: text })) });

/** The code of a Jupyter notebook, without its prose and outputs. A cell's source is a text or a list of lines. */
export function codeCellsOf(notebook: string): string {
  const cells = asShape(cellsShape, parseJson(notebook))?.cells;
  const code = cells?.map((cell) =>
    cell.cell_type === "code" && "source" in cell ? [cell.source].flat().join("") : "",
  );
  return code?.join("\n") ?? notebook;
}

/** The chunks that R Markdown and Quarto run. */
export function chunksOf(document: string): string {
  return document
    .split(/^[ \t]*```/m)
    .flatMap((piece) => (/^ ?\{[a-z]/i.test(piece) ? piece.slice(piece.indexOf("\n") + 1) : []))
    .join("\n");
}
