/* The rules are those of stages/analyze/waits/state_log.c. A test holds both to one oracle. */
#include "stages/store/model/thread_state_query.h"

/* The start of the first loss of events that is not over by the time of the row `e`. */
#define NEXT_LOSS "(SELECT min(l.ts) FROM lost l WHERE l.source = e.source AND l.until > e.ts)"

const char thread_state_query[] =
    "WITH lost AS MATERIALIZED"
    " (SELECT source, ts, ts + dur AS until FROM sched WHERE thread IS NULL AND dur > 0),"
    " recorded AS MATERIALIZED (SELECT source, max(ts + dur) AS until FROM sched WHERE source IN"
    "  (SELECT source FROM thread WHERE id IN (SELECT thread FROM wakeup)) GROUP BY source),"
    " run AS MATERIALIZED (SELECT sched.*, 2 * row_number() OVER own AS spell,"
    "  lead(ts) OVER own AS next FROM sched WHERE thread > 0"
    "  WINDOW own AS (PARTITION BY thread ORDER BY ts, rowid)),"
    /* A thread's time is cut into spells on and off a CPU. */
    " spell AS MATERIALIZED ("
    "  SELECT source, thread, spell, ts, 'running' AS state, cpu FROM run UNION ALL"
    "  SELECT source, thread, spell + 1, ts + dur, CASE"
    "   WHEN state IN ('runnable', 'preempted', 'waking') THEN 'runnable'"
    "   WHEN state = 'uninterruptible' THEN 'blocked' WHEN state != 'dead' THEN 'sleeping' END,"
    "   cpu FROM run LEFT JOIN end_state USING (source, end_state)"
    "  WHERE next IS NULL OR ts + dur <= next),"
    /* Each wake-up (kind 1) and blocked reason (2) goes to the spell that it falls in. */
    " placed AS MATERIALIZED (SELECT thread, ts, kind, who, io_wait, max(spell) OVER"
    "  (PARTITION BY thread ORDER BY ts, kind ROWS UNBOUNDED PRECEDING) AS spell FROM ("
    "  SELECT thread, ts, iif(spell % 2, 0, 3) AS kind, spell, NULL AS who, NULL AS io_wait"
    "  FROM spell UNION ALL SELECT thread, ts, 1, 0,"
    "   iif(in_interrupt IS NOT 1 AND waker > 0, waker, NULL), NULL FROM wakeup w"
    "   LEFT JOIN spell s USING (thread, ts) WHERE thread > 0"
    /* At the instant that it leaves one CPU, it still runs for the others. */
    "   AND NOT ifnull(spell % 2 AND s.cpu != w.cpu, 0)"
    "  UNION ALL SELECT thread, ts, 2, 0, function, io_wait FROM blocked_reason)),"
    " reason AS MATERIALIZED (SELECT thread, spell, max(ts), who, io_wait FROM placed"
    "  WHERE kind = 2 GROUP BY thread, spell),"
    " woken AS MATERIALIZED (SELECT source, thread, spell, min(ts) AS ts, who, " NEXT_LOSS
    "  AS loss FROM (SELECT source, placed.* FROM placed JOIN thread ON id = placed.thread"
    "  WHERE kind = 1) e GROUP BY thread, spell, loss),"
    " change AS ("
    "  SELECT source, thread, spell, 0 AS woke, ts, iif(state = 'blocked' AND io_wait, 'io', state)"
    "   AS state, iif(state = 'running', cpu, NULL) AS cpu,"
    "   iif(state = 'blocked', who, NULL) AS function, NULL AS waker,"
    "   iif(state = 'running', NULL, " NEXT_LOSS ") AS loss"
    "  FROM spell e LEFT JOIN reason USING (thread, spell) UNION ALL"
    "  SELECT w.source, thread, spell, 1, w.ts, 'runnable', NULL, NULL, who, loss"
    "  FROM woken w LEFT JOIN spell e USING (thread, spell) WHERE state IS NOT 'running'"
    "   AND (state IS NOT 'runnable' OR loss IS NOT " NEXT_LOSS ")),"
    " ended AS (SELECT change.*, min(coalesce(loss, until), coalesce(lead(ts) OVER"
    "  (PARTITION BY thread ORDER BY ts, spell, woke), until)) - ts AS dur"
    "  FROM change JOIN recorded USING (source))"
    " SELECT source, thread, ts, dur, state, cpu, function, waker FROM ended"
    " WHERE dur > 0 AND state IS NOT NULL";
