/* A value to bind to a statement. Its SQL type follows from its C type. */
#pragma once

#include "base/text.h"

typedef struct {
    enum { SQL_NULL, SQL_INT, SQL_REAL, SQL_STRING, SQL_TEXT, SQL_BLOB } type;
    union {
        gint64 integer;
        double real;
        const char *string;
        Text text;
        const GArray *blob;
    };
} SqlValue;

typedef struct {
    const SqlValue *at;
    int count;
} SqlValues;

static inline SqlValue sql_int(gint64 value) {
    return (SqlValue){SQL_INT, .integer = value};
}

/* NULL unless it is `known`. */
static inline SqlValue sql_int_if(gboolean known, gint64 value) {
    return (SqlValue){known ? SQL_INT : SQL_NULL, .integer = value};
}

static inline SqlValue sql_int_unless(gint64 value, gint64 absent) {
    return sql_int_if(value != absent, value);
}

/* NaN is NULL. */
static inline SqlValue sql_real(double value) {
    return (SqlValue){SQL_REAL, .real = value};
}

/* UTF-8, or NULL. */
static inline SqlValue sql_string(const char *value) {
    return (SqlValue){SQL_STRING, .string = value};
}

static inline SqlValue sql_string_unless_empty(const char *value) {
    return sql_string(value && *value ? value : NULL);
}

/* A capture's bytes, which are repaired to UTF-8. */
static inline SqlValue sql_text(Text value) {
    return (SqlValue){SQL_TEXT, .text = value};
}

static inline SqlValue sql_blob(const GArray *value) {
    return (SqlValue){SQL_BLOB, .blob = value};
}

static inline SqlValue sql_same(SqlValue value) {
    return value;
}

/* clang-format off */
#define SQL_VALUE(value) _Generic((value),                                                         \
    char *: sql_string, const char *: sql_string, void *: sql_string, const void *: sql_string,    \
    Text: sql_text, double: sql_real, float: sql_real, GArray *: sql_blob,                         \
    const GArray *: sql_blob, SqlValue: sql_same, default: sql_int)(value)
/* clang-format on */

/* Makes SqlValues of up to 24 arguments. The last element is there for when there are none. */
#define SQL_VALUES(...)                                                                            \
    ((SqlValues){SQL_ARRAY(__VA_ARGS__), (int)G_N_ELEMENTS(SQL_ARRAY(__VA_ARGS__)) - 1})
#define SQL_ARRAY(...) ((const SqlValue[]){__VA_OPT__(SQL_EACH_24(__VA_ARGS__)){SQL_NULL}})
#define SQL_EACH_1(value) SQL_VALUE(value),
#define SQL_EACH_2(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_1(__VA_ARGS__))
#define SQL_EACH_3(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_2(__VA_ARGS__))
#define SQL_EACH_4(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_3(__VA_ARGS__))
#define SQL_EACH_5(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_4(__VA_ARGS__))
#define SQL_EACH_6(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_5(__VA_ARGS__))
#define SQL_EACH_7(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_6(__VA_ARGS__))
#define SQL_EACH_8(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_7(__VA_ARGS__))
#define SQL_EACH_9(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_8(__VA_ARGS__))
#define SQL_EACH_10(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_9(__VA_ARGS__))
#define SQL_EACH_11(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_10(__VA_ARGS__))
#define SQL_EACH_12(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_11(__VA_ARGS__))
#define SQL_EACH_13(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_12(__VA_ARGS__))
#define SQL_EACH_14(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_13(__VA_ARGS__))
#define SQL_EACH_15(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_14(__VA_ARGS__))
#define SQL_EACH_16(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_15(__VA_ARGS__))
#define SQL_EACH_17(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_16(__VA_ARGS__))
#define SQL_EACH_18(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_17(__VA_ARGS__))
#define SQL_EACH_19(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_18(__VA_ARGS__))
#define SQL_EACH_20(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_19(__VA_ARGS__))
#define SQL_EACH_21(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_20(__VA_ARGS__))
#define SQL_EACH_22(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_21(__VA_ARGS__))
#define SQL_EACH_23(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_22(__VA_ARGS__))
#define SQL_EACH_24(value, ...) SQL_VALUE(value), __VA_OPT__(SQL_EACH_23(__VA_ARGS__))
