/* Thread states for SQL. They follow from other tables, so they take no room in capture.db. */
#pragma once

/* The SELECT of the view `thread_state`. */
extern const char thread_state_query[];
