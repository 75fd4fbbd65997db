/* Student's t distribution, for one or more degrees of freedom. */
#pragma once

/* The chance of a value further from zero than `t`, on either side. */
double student_tails(double t, double degrees);
/* The positive value whose student_tails() is `tails`. */
double student_critical(double tails, double degrees);
