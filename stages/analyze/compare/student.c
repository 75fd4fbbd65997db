#include "stages/analyze/compare/student.h"

#include <float.h>
#include <math.h>

/* A finite series in the angle whose tangent is t / sqrt(degrees). */
static double whole_tails(double t, unsigned degrees) {
    double angle = atan(fabs(t) / sqrt(degrees));
    double cosine = cos(angle);
    double term = degrees % 2 ? cosine : 1;
    double sum = 0;
    for (unsigned power = degrees % 2; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    double central = degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
    return fmax(1 - central, DBL_EPSILON);
}

/* Between whole degrees it is interpolated, which errs a little on the high side. */
double student_tails(double t, double degrees) {
    unsigned whole = (unsigned)fmax(degrees, 1);
    double part = fmax(degrees - whole, 0);
    double tails = whole_tails(t, whole);
    return part > 0 ? tails * pow(whole_tails(t, whole + 1) / tails, part) : tails;
}

double student_critical(double tails, double degrees) {
    enum { HALVINGS = 40 };
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(student_tails(tan(middle), degrees) > tails ? &low : &high) = middle;
    }
    return tan(high);
}
