/* What faultline-clc is asked and what it answers. One process serves one request: it reads a
 * serialised GVariant from standard input, parses the source in it, writes another, and ends.
 *
 * A new kind of request is a name and a type here, a row in the table of parser/main.c, and a
 * function in this folder that calls fl_clc_ask() and checks the answer. */
#pragma once

#define FL_CLC_PROGRAM "faultline-clc"

/* Faultline's version; the request's name; clang's arguments; a header to read first; the source.
 */
#define FL_CLC_REQUEST_TYPE "(ssaayayay)"

/* The first error in the source, or ""; and the answer, which is given in spite of errors. */
#define FL_CLC_REPLY_TYPE "(sv)"

/* An FlType: element, channels, padded. */
#define FL_CLC_NUMBERS "(uub)"

/* For each kernel, its name and a dictionary for each parameter, whose keys are named after
 * FlSlot's fields: "name", "type-name", "kind", "read-only", "write-only", "image-type",
 * "channel-class", "type" and "is-struct"; and for a struct "struct-name" and "fields". */
#define FL_CLC_KERNELS "kernels"
#define FL_CLC_KERNELS_TYPE "a(saa{sv})"

/* Name, type, offset in bytes, and FlClcParameter's first_numbers. */
#define FL_CLC_FIELDS_TYPE "a(s" FL_CLC_NUMBERS "us)"

/* The functions, and then the calls of printf, which the header must have turned into calls of
 * FL_CLC_PRINTF_MARKER with a number before the format. Functions are named by their index.
 *
 * A function: its name; whether it may write to a memory object; its declarations; and for each
 * call that it makes, the callee and whether the call is in a loop.
 * A declaration: the offsets of its name, and of the opening and closing parenthesis, which are all
 * 0 if a macro hides them; and its number of parameters.
 * A call of printf: its number, function, file and line; whether it is in a loop; its arguments.
 * An argument: an FlPrintfKind, its type, and its text if it is a literal. */
#define FL_CLC_PRINTF "printf"
#define FL_CLC_PRINTF_MARKER "__faultline_printf"
#define FL_CLC_FUNCTIONS_TYPE "a(sba(uuuu)a(ub))"
#define FL_CLC_PRINTF_ARGUMENTS_TYPE "a(u" FL_CLC_NUMBERS "ay)"
#define FL_CLC_PRINTF_CALLS_TYPE "a(uusub" FL_CLC_PRINTF_ARGUMENTS_TYPE ")"
#define FL_CLC_PRINTF_TYPE "(" FL_CLC_FUNCTIONS_TYPE FL_CLC_PRINTF_CALLS_TYPE ")"

typedef enum {
  FL_PRINTF_LITERAL, /* A string literal. */
  FL_PRINTF_NUMBER,  /* Or a vector. */
  FL_PRINTF_STRING,  /* Chosen as the kernel runs. Its type has room for the longest. */
  FL_PRINTF_ADDRESS, /* Any other pointer; it differs from device to device. */
  FL_PRINTF_UNPRINTABLE,
} FlPrintfKind;
