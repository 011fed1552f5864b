/* The one kind of system that every stepper steps:
 *
 *     q' = N(q) v      M(t,q) v' = f(t,q,v,z,w) - G^T lam      0 = g(t,q,z)
 *     z' = r(t,q,v,z,w)      0 = a(t,q,v,z,w)
 *
 * Any part may be empty, and a row of g may be on velocities. N is the identity but for quaternions (rotation.h).
 * All unknowns stand in one vector, x = (q, v, z, w, acc, lam, mu), and F(t, x) has a row for each. The rows of q, v
 * and z read x' = F; the others read 0 = F:
 *
 *     row    index-1 form           stabilised form (Gear, Gupta and Leimkuhler)
 *     q      N v                    N (v - G^T mu)
 *     v      acc                    the same
 *     z, w   r, a                   the same
 *     acc    f - M acc - G^T lam    the same
 *     lam    -g''                   -g'
 *     mu     (absent)               -g
 *
 * Without constraints the two forms are one. If M is also constant and diagonal there is no acc: row v is f / M. */
#pragma once
#include "integrators/analysis.h"
#include "integrators/presentation.h"
#include "integrators/signals.h"
#include "integrators/vector.h"

/* Where each part of x starts; q starts at 0. So `v` counts the coordinates and `w` the differential unknowns. */
typedef struct {
    int v, z, w, acc, lam, mu, total;
    int tested; /* The error test covers x[0..tested): q, v, z and those of w that the model declares. */
    int turns;  /* q ends with so many quaternions, and v with as many angular velocities. */
} sl_layout;

typedef enum {
    SL_RATES,            /* F, index-1 form */
    SL_JACOBIAN,         /* dF/dx */
    SL_TIME_RATES,       /* dF/dt */
    SL_STABILISED_RATES, /* These two exist only with constraints. */
    SL_STABILISED_JACOBIAN,
    SL_ALGEBRAIC_JACOBIAN, /* The rows and columns w, acc and lam of SL_JACOBIAN, in its order. */
    SL_CONSTRAINTS,        /* g, then g' */
    SL_SHARP_ARGUMENTS,    /* What F's functions with a scale of their own are applied to; see sl_sharpness. */
    SL_DELAYS,             /* The formulas that are delayed; and then their lags. */
    SL_LOGIC,              /* One pass over the gates, for the sorted engine. */
    SL_COMPARATORS,        /* The gates that read the continuous model. */
    SL_MEASURED_STARTS,    /* Start values that are measured on the state that an analysis takes over. */
    SL_CONVERSION,         /* Between a reduced system and its original: the other one's x[0..tested). */
    SL_VALUES,             /* The states in declared order, then the outputs. */
    SL_STATE_ROOTS,        /* The root functions that read a state. */
    SL_TIME_ROOTS,         /* The other root functions. */
    SL_FORCINGS,           /* The terms of F that depend on time alone and might hide a pulse. */
    SL_JUMPS,              /* What events assign, and their conditions. */
    SL_DIVISORS,           /* What F divides by, if it might change its sign. */
    SL_ROUNDING,           /* By row of F: its rounding error over the machine's precision. It may be empty. */
    SL_SURFACES,           /* For each sliding switch, its root function; and then that function's rate. */
    SL_FAST_RATES,         /* By fast state: its rate from the fast reactions alone. */
    SL_SKETCH,             /* The points of the model's picture: x, y and z of each. */
    SL_FUNCTION_COUNT
} sl_function;

/* The length of a function's result and, for a matrix, the place of each entry. Entries in one place add up.
 * Each row of lam and mu has one entry on the diagonal, which is zero unless its constraint is switched off. */
typedef struct {
    int count;
    const int *row, *column;
} sl_shape;

typedef struct {
    double low, high;
} sl_interval;

/* What an event does to the run. */
typedef struct {
    bool stops;
    bool returns;                       /* It ends the present analysis. */
    bool prints;                        /* It asks for a row of output. */
    bool is_quiet;                      /* It is not recorded. */
    double print_interval, step, h_max; /* New values; or 0. */
} sl_actions;

/* How an event waits for its turn; see driver/agenda.c. */
typedef struct {
    bool starts_true;  /* Its trigger counts as true before the start. */
    bool persists;     /* It still runs if its trigger has turned false again. */
    bool keeps_values; /* It assigns the values of the time of its trigger, and not those of its turn. */
    int first_formula; /* SL_JUMPS has its delay there, then its priority or NaN, and then its values. */
    int first_operand; /* Its assignments read those values from the parameters from here on. */
    int value_count;
} sl_event_timing;

/* A function at whose zeros the driver lands. */
typedef struct {
    enum {
        SL_SIGN_SWITCH,   /* F reads the function's sign from a parameter, which is held during a step. */
        SL_FLOOR_SWITCH,  /* The same for its integer part. */
        SL_LANDMARK,      /* The middle of a smooth but perhaps steep ramp in time. */
        SL_SLIDING_LIMIT, /* Where a switch that slides lets go. */
        SL_EVENT
    } kind;
    const char *name;
    int mode;  /* Switches: the parameter that holds the side. NaN there lets F follow the function freely. */
    bool kink; /* Switches: F is continuous across it. */
    /* SL_IS_DUE is for sample times: it fires at zero or above, unless the function was there before. The last is for a
     * function that is 1 or 0 by the sides of its switches, and puts the event on the agenda. */
    enum sl_trigger { SL_RISES, SL_FALLS, SL_CROSSES, SL_IS_ZERO, SL_IS_DUE, SL_TURNS_TRUE } trigger;
    int number;          /* Events: its number among them, in the order of the model. */
    bool has_no_slack;   /* Events: it fires at every change of sign, even within rounding of the last. */
    bool is_smooth;      /* The knots of a spline of the state, which error control can cross. */
    bool fires_at_start; /* Events: it does so if its function starts at zero and leaves in its direction. */
    sl_actions actions;
    bool feeds_logic;       /* Switches: a gate reads it, so every crossing must be found. */
    sl_event_timing timing; /* With SL_TURNS_TRUE. */
} sl_root_function;

/* How a function can hide a peak between two values of its argument a. */
typedef enum {
    SL_HUMP,    /* exp(a), where a has a maximum. */
    SL_DIVISOR, /* 1 / a, where a comes near zero. */
    SL_RAMP,    /* tanh(a) and its kin, near a = 0: two ramps make a window. */
    SL_WAVE     /* sin(a), or a spline of the knot's number a, anywhere. */
} sl_sharpness;

/* A switch on which the solution may slide (Filippov, 1960). While the parameter `slides` is 1, F is a mixture of its
 * two sides, and the algebraic unknown at `place` is the share, from -1 to 1, that keeps the root function at zero. */
typedef struct {
    int root, limit; /* Its root function, and the one that is 1 - share^2. */
    int slides, place;
} sl_sliding_switch;

typedef enum {
    SL_PASSED_OVER,
    SL_JUMPED,
    SL_JUMP_HAS_NO_VALUE,
    SL_JUMPED_TO_END, /* The model has ended the run. */
    SL_JUMP_FAILED    /* The method `fault` says why. */
} sl_jump;

/* What the formulas show about the signs of unknowns. Each is a list of places in x. */
typedef struct {
    sl_ints non_negative; /* States that the equations keep at or above zero, */
    sl_ints presumed;     /* for as long as these algebraic unknowns stay so. */
    sl_ints seeds;        /* Those that grow from any size, however small, but never from zero, as populations do. */
} sl_signs;

/* A state with a fixed rate is time under another name. SL_FORCINGS reads it from two parameters: its value at some
 * time, and that time. */
typedef struct {
    int place, value, time;
} sl_time_state;

/* A formula that is read at an earlier time; see driver/delays.h. */
typedef struct {
    const char *name;
    const char *formula;      /* Its text, by which a later analysis knows it again. */
    int blend, is_recorded;   /* Parameters. The second is 1 if the delayed time is after the start, else 0. */
    bool has_history;         /* Without one, the formula has always had its value at the start. */
    bool is_constant, varies; /* Its lag holds for the whole run; or it moves between switches. */
    bool reads_states;        /* Its lag does. */
    bool is_neutral;          /* The formula reads an algebraic unknown or a delay, and so is no smoother than F. */
    double longest, promised; /* A bound on its lag, which may be infinite; and the one that the model gives, or 0. */
} sl_delay;

/* A state that algebraic equations tie, and that is therefore an algebraic unknown; see model/index/impulses.c. */
typedef struct {
    int state, copy; /* Its place, and that of the copy that is integrated; -1 if the equations fix it entirely. */
    int depth;       /* How many of its derivatives they reach; 0 if it only takes up impulses. */
} sl_tie;

/* A parameter that a user may set on a solver. */
typedef struct {
    const char *name;
    int slot; /* Among the system's parameters. */
} sl_named_parameter;

/* A parameter that holds a state's start value, for the other start values that are worked out from it. */
typedef struct {
    int state, slot;
} sl_start_parameter;

/* The parameters and the start of one run. Those that a user has given no longer follow their formulas. */
typedef struct {
    double *parameters, *start;
    bool *parameter_is_given, *start_is_given;
} sl_start_values;

/* What a model says about its own run. 0, or NaN for a time, where it says nothing. */
typedef struct {
    double t0, t_end;
    double first_output, dt_out;
    double step, h_max, first_h_max;
    double rtol, atol;
    int max_order;
    long steps_per_row; /* In the place of dt_out. */
} sl_plan;

typedef struct {
    /* Makes one solver's working data. `parameters` receives the place of its copy of the parameters. */
    void *(*open)(const sl_system *system, sl_arena *arena, double **parameters);
    /* x has its part mu only for the stabilised form. NaN in `out` marks a point outside the model's domain. */
    void (*evaluate)(void *instance, sl_function function, double t, const double *x, double *out);
    /* Optional: SL_RATES or SL_SHARP_ARGUMENTS at up to four points, one in each of the first `count` lanes, with the
     * same bits as `evaluate` gives. The other lanes hold any numbers. False if there is no way that is quicker than a
     * call for each. */
    bool (*evaluate4)(void *instance, sl_function function, int count, const sl_double4 *t, const sl_double4 *x,
                      sl_double4 *out);
    /* With events: lets one of them change x and the parameters, unless its condition does not hold. */
    sl_jump (*jump)(void *instance, int event, double t, double *x);
    /* With named parameters: the second sets one in the instance and in `values`, with all that is derived from it. The
     * first is optional, and throws if that cannot be done. */
    void (*check_parameter)(void *instance, sl_named_parameter parameter, double value, const sl_start_values *values);
    void (*set_parameter)(void *instance, sl_named_parameter parameter, double value, const sl_start_values *values);
    /* Optional: finds the signs anew, for the instance's parameters and a run that begins at t and x. It may throw. */
    void (*find_signs)(void *instance, double t, const double *x, sl_signs *signs);
    /* Optional: what is wrong with the system, as seen from its start x; or NULL. */
    const char *(*check)(void *instance, double t, const double *x);
    /* Optional: encloses SL_TIME_ROOTS or SL_FORCINGS over a span of time. */
    void (*bound)(void *instance, sl_function function, sl_interval time, sl_interval *out);
    /* Optional: adds C for the inline function  bool sl_written_model(sl_function, t, x, parameters, out),  which does
     * what `evaluate` does for the listed functions and is false for the others; and for sl_written_rates4, which
     * stands in for `evaluate4` in the same way. False if they are too long. */
    bool (*write)(const sl_system *system, const sl_function *functions, int count, sl_text *code);
    /* Optional: makes now whatever machine code `evaluate` would make as a run goes on. */
    void (*make_code)(const sl_system *system);
    /* Optional: why a user's subroutine last failed, and at what time; NULL if none has. */
    const char *(*fault)(const void *instance, double *t);
    /* With that: what the subroutines have said so far; NULL past the last. */
    const char *(*message)(const void *instance, int index);

    /* These three are for a model that keeps a state of its own beside x, as an FMU does. The first takes it back to
     * its start, and writes that to x and to `given`, which may be all NULL. The second may throw. The third tells it
     * that the run will not go back behind this point, and is true if it wants its root functions of time looked at
     * here. */
    void (*reset)(void *instance, const sl_start_values *given, double *x);
    void (*copy)(void *to, const void *from);
    bool (*complete_step)(void *instance, double t, const double *x);
} sl_system_methods;

/* The equations. What only people need is in `presentation`. */
struct sl_system {
    sl_arena *arena;
    const char *name;
    const sl_system_methods *methods;
    const void *data;

    sl_layout layout;
    sl_shape shape[SL_FUNCTION_COUNT];
    const double *start;    /* x at t0; its algebraic part is a guess. */
    const double *nominals; /* By unknown: a typical size, by which a single atol is multiplied; or NULL. */
    sl_plan plan;           /* Its t_end is that of the last analysis. */
    sl_analysis analysis;

    int state_count;
    const int *state_places; /* Each state's place in x, or -1 if it cannot be set. NULL if x starts with them. */
    SL_LIST(sl_admixture) admixtures;
    SL_LIST(sl_tie) ties;
    sl_ints fast_states;       /* The places of the tied states that fast reactions change; see driver/fast.c. */
    sl_ints impulses;          /* The places of the unknowns that lead from the copies to the tied states. */
    int spare_states;          /* How many more copies there are than the ties leave free. Each has the eigenvalue 0. */
    const sl_system *original; /* If this one is reduced, the same model in its own states; see driver/original.h. */

    /* Inputs that a file feeds are formulas of time. Real time needs them as parameters, and takes `held`, which is the
     * same model in that form and has the file's `signals`. */
    const sl_system *held;
    sl_signals signals;

    int parameter_count;
    const double *parameters;
    SL_LIST(sl_named_parameter) named_parameters;
    SL_LIST(sl_named_parameter) inputs; /* Those of them that a rig sets at each frame. */
    SL_LIST(sl_start_parameter) start_parameters;
    bool has_agenda;  /* Some events wait for their turn, */
    int next_due;     /* and this parameter has the time of the next. An event with SL_IS_DUE reads it. */
    int roots_ignore; /* No root function reads the last so many entries of x. */
    int first_mode;   /* The parameters from here on hold the switches' sides. */

    bool lacks_jacobian, lacks_time_rates; /* Differences stand in for them. */
    bool has_full_jacobian;                /* It has every entry, column by column. */
    bool has_callbacks;                    /* Its functions are a caller's own. */
    bool is_autonomous;                    /* dF/dt is known to be zero. */
    bool is_linear;                        /* dF/dx is known to stay the same from one restart to the next. */
    bool algebraically_linear;             /* F is linear in w, acc and lam. */
    bool needs_reactions; /* It has no rates without its constraints: formulas read acc or lam, or M is singular. */
    bool is_driven;       /* A constraint reads time or a first-order state. */
    bool compiled, calls_user_code;
    sl_eval eval;    /* Whether a solver may compile its steps. */
    long operations; /* The size of its equations: the operations in F, its Jacobians and the constraints. */

    sl_ints velocity_rows;          /* The constraints on velocities. Their g is 0. */
    const double *least_row_scales; /* By constraint: the size of its gradient in the original; or NULL. */
    double length;      /* The size of its rigid bodies, against which turning and shifting are weighed; or 0. */
    double imprecision; /* By what share of that size rounded data may have made its shape wrong; or 0. */

    const struct sl_network *network;        /* Set if the system is particles and springs alone, */
    const struct sl_spring_kernels *kernels; /* with what steps them spring by spring. */
    const struct sl_circuit *circuit;        /* NULL without gates. */

    const sl_root_function *root_functions; /* Those of SL_STATE_ROOTS, then those of SL_TIME_ROOTS. */
    SL_LIST(sl_time_state) time_states;
    sl_signs signs;
    SL_LIST(sl_sliding_switch) sliding; /* Their shares are the last of w. */
    SL_LIST(sl_delay) delays;           /* With any, the place before an instance's parameters is the workspace's. */
    SL_LIST(sl_sharpness) sharpness;    /* By entry of SL_SHARP_ARGUMENTS. */

    sl_presentation presentation;
};

/* Makes a system by running `fill` on an empty one. NULL if that throws. */
typedef void sl_system_filler(sl_system *system, const void *context);
sl_system *sl_system_make(sl_system_filler *fill, const void *context, sl_error *error);

/* The layout of a system with no algebraic unknowns. */
sl_layout sl_plain_layout(int coordinates, int first_order_states);

/* True if some of its functions are a user's code, into which the driver cannot see. */
static inline bool sl_is_opaque(const sl_system *system) { return system->has_callbacks || system->calls_user_code; }

/* Their state is shared by all solvers, and may be in another process. An FMU's is neither. */
static inline bool sl_has_subroutines(const sl_system *system) {
    return system->calls_user_code && !system->methods->copy;
}

static inline const sl_system *sl_with_held_inputs(const sl_system *system) {
    return system && system->held ? system->held : system;
}

static inline int sl_state_place(const sl_system *system, int state) {
    return system->state_places ? system->state_places[state] : state;
}

/* True if a user who types the second means the first. `system` may be NULL. */
bool sl_is_name(const sl_system *system, const char *name, const char *typed);

const sl_named_parameter *sl_find_parameter(const sl_system *system, const char *name); /* Or NULL. */

/* Takes x from the model's own states to the system's unknowns (sign 1), or back (sign -1). */
void sl_admix(const sl_system *system, double sign, double *x);

/* Puts the copies of the tied states on them. */
void sl_copy_tied_states(const sl_system *system, double *x);

static inline int sl_constraint_count(const sl_layout *layout) { return layout->mu - layout->lam; }
static inline int sl_velocity_count(const sl_layout *layout) { return layout->z - layout->v; }

/* The coordinates that are no part of a quaternion. */
static inline int sl_plain_count(const sl_layout *layout) { return layout->v - 4 * layout->turns; }
