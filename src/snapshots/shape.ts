import { type Infer, object, optional, text } from "../system/shape.ts";

/** For streams that store a snapshot. */
export const snapshotShape = object({
  /** The top of the working tree. */
  root: text,
  /** A git tree id for its files. It names content, so committing does not change it. */
  tree: text,
  /** What is committed, comparable with `tree`: a commit id, or a tree id where there are submodules or no commit. */
  headTree: text,
  head: optional(text),
  branch: optional(text),
});

export type Snapshot = Infer<typeof snapshotShape>;
