/** Characters that `.fable/` may add to a session's start. After compaction the user's requests need the room more. */
export const MEMORY_ROOM = { atStart: 3000, afterCompaction: 1200 };
