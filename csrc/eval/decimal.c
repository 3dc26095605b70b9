#include "eval/decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

enum { MOST_DIGITS = 19, LONGEST_NUMBER = 400 };

static const uint64_t POWERS[MOST_DIGITS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
};

/* digits / 10^places, correctly rounded. */
static double scale_down(uint64_t digits, size_t places) {
  uint64_t power = POWERS[places];
  if (digits < 1ULL << 53) return (double)digits / (double)power; /* both are exact */
  /* The quotient has 63 or 64 bits. Its last one records a remainder, for the rounding. */
  int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(power);
  wide scaled = (wide)digits << shift;
  uint64_t quotient = (uint64_t)(scaled / power);
  return ldexp((double)(quotient | ((wide)quotient * power != scaled)), -shift);
}

static bool read_with_library(const char *text, size_t length, double *value) {
  char copy[LONGEST_NUMBER + 1], *end;
  if (length > LONGEST_NUMBER) return false;
  memcpy(copy, text, length);
  copy[length] = '\0';
  *value = strtod(copy, &end);
  return length > 0 && end == copy + length && !isnan(*value);
}

/* Appends a run of digits, and returns where it ends. Too many wrap around. */
static const char *read_digits(const char *at, const char *end, uint64_t *digits) {
  uint64_t sum = *digits;
  for (; at < end && (unsigned)(*at - '0') <= 9; at++) sum = 10 * sum + (unsigned)(*at - '0');
  *digits = sum;
  return at;
}

bool mr_read_decimal(const char *text, size_t length, double *value) {
  bool negative = length > 0 && *text == '-';
  uint64_t digits = 0;
  const char *end = text + length, *start = text + negative;
  const char *point = read_digits(start, end, &digits), *at = point;
  size_t whole = (size_t)(point - start), places = 0;
  size_t significant = whole == 1 && digits == 0 ? 0 : whole;
  if (at < end && *at == '.') {
    at = read_digits(point + 1, end, &digits);
    places = (size_t)(at - point) - 1;
  }
  if (at < end || whole + places == 0 || significant + places > MOST_DIGITS)
    return read_with_library(text, length, value);
  *value = negative ? -scale_down(digits, places) : scale_down(digits, places);
  return true;
}

static size_t write_digits(bool negative, uint64_t digits, size_t places, char *out) {
  for (; places > 0 && digits % 10 == 0; places--) digits /= 10;
  char text[MR_DECIMAL_SIZE], *end = text + sizeof text, *at = end;
  for (size_t written = 0; digits > 0 || written <= places; written++, digits /= 10) {
    if (written == places && places > 0) *--at = '.';
    *--at = (char)('0' + digits % 10);
  }
  if (negative) *--at = '-';
  memcpy(out, at, (size_t)(end - at));
  return (size_t)(end - at);
}

static size_t write_with_library(double value, char *out) {
  int length = snprintf(out, MR_DECIMAL_SIZE, "%.15g", value);
  if (strtod(out, NULL) != value) length = snprintf(out, MR_DECIMAL_SIZE, "%.17g", value);
  return (size_t)length;
}

size_t mr_write_decimal(double value, char out[MR_DECIMAL_SIZE]) {
  double size = fabs(value);
  if (size < 1e15 && size == floor(size)) return write_digits(value < 0, (uint64_t)size, 0, out);
  if (!(size >= 1e-4 && size < 1e14)) return write_with_library(value, out);
  int exponent;
  uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
  int shift = 53 - exponent;
  /* 0.30103 is log10(2). These places give 14 or 15 digits. */
  for (size_t places = (size_t)(14 - floor(exponent * 0.30103)); places <= MOST_DIGITS; places++) {
    uint64_t digits =
        (uint64_t)(((wide)mantissa * POWERS[places] + ((wide)1 << (shift - 1))) >> shift);
    if (scale_down(digits, places) == size) return write_digits(value < 0, digits, places, out);
  }
  return write_with_library(value, out);
}

size_t mr_write_float(float value, char out[MR_DECIMAL_SIZE]) {
  double size = fabsf(value);
  if (!(size >= 1e-9 && size < 1e8)) return (size_t)snprintf(out, MR_DECIMAL_SIZE, "%.9g", value);
  size_t places = 1;
  while (size * (double)POWERS[places] < 1e8) places++;
  return write_digits(value < 0, (uint64_t)llround(size * (double)POWERS[places]), places, out);
}
