/* The steps of some steppers are compiled once more at run time, for one model (native/specialise/). Their sources are
 * the same both times; this is how they learn the difference. */
#pragma once

#ifdef SL_SPECIALISED
#define SL_KNOWN(when_specialised, otherwise) (when_specialised)
#define SL_UNROLLED _Pragma("GCC unroll 8")
#else
#define SL_KNOWN(when_specialised, otherwise) (otherwise)
#define SL_UNROLLED
#endif

/* Working space for so many vectors, until the end of the block. For a small model it is a local array, which the
 * compiler can hold in registers, as long as no function outside gets its address. Otherwise it is `kept`. */
#if defined(SL_SPECIALISED) && SL_TOTAL <= 40
#define SL_SCRATCH_IS_LOCAL 1
#define SL_SCRATCH(kept, vectors) ((double[(vectors)*SL_TOTAL]){0})
#else
#define SL_SCRATCH_IS_LOCAL 0
#define SL_SCRATCH(kept, vectors) (kept)
#endif

/* gcc unrolls a short loop of known length into single numbers. From so many unknowns on, vectors of four are quicker.
 * So SL_ROLLED then keeps a loop as it is, and SL_BY_FOURS is true. */
#define SL_FEWEST_BY_FOURS 8
#if defined(SL_SPECIALISED) && SL_UNKNOWNS >= SL_FEWEST_BY_FOURS
#define SL_BY_FOURS 1
#define SL_ROLLED _Pragma("GCC unroll 1")
#else
#define SL_BY_FOURS 0
#define SL_ROLLED
#endif

/* For a loop over a tableau that is constant in any case. */
#define SL_ALWAYS_UNROLLED _Pragma("GCC unroll 16")

/* For a loop in which no pass reads or writes what another writes. It can be vectorised with no tests of overlap. */
#ifdef __clang__
#define SL_INDEPENDENT
#else
#define SL_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* For code that is quick only where its caller's constants are known in it. */
#define SL_INLINE static inline __attribute__((always_inline))

#define SL_USUALLY(condition) __builtin_expect(condition, 1)
