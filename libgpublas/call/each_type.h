/* Includes the file that TEMPLATE names once for each element type, with these defined:
 *   LETTER      s, d, c or z          TYPE        its gpublas_type
 *   ELEMENT     its C type            REAL        float or double
 *   IS_COMPLEX  0 or 1                TYPED(x)    x with the letter in front */

#define TYPED(name) JOIN(LETTER, name)
/* Initialises an array, indexed by gpublas_type, of what the template defined. */
#define FOR_EACH_TYPE(name) s##name, d##name, c##name, z##name

#define IS_COMPLEX 0
#define ELEMENT REAL

#define LETTER s
#define TYPE GPUBLAS_S
#define REAL float
#include TEMPLATE
#undef LETTER
#undef TYPE
#undef REAL

#define LETTER d
#define TYPE GPUBLAS_D
#define REAL double
#include TEMPLATE
#undef LETTER
#undef TYPE
#undef REAL

#undef IS_COMPLEX
#undef ELEMENT
#define IS_COMPLEX 1
#define ELEMENT REAL _Complex

#define LETTER c
#define TYPE GPUBLAS_C
#define REAL float
#include TEMPLATE
#undef LETTER
#undef TYPE
#undef REAL

#define LETTER z
#define TYPE GPUBLAS_Z
#define REAL double
#include TEMPLATE
#undef LETTER
#undef TYPE
#undef REAL

#undef IS_COMPLEX
#undef ELEMENT
#undef TEMPLATE
