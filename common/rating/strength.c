/* The recurrence s = (W + 1/2) / (W + L + 1) is at rest where, for each scholar who is not fixed,
 *
 *     imbalance = (1 - s) W - s L + 1/2 - s
 *
 * is zero. What a meeting adds to one scholar's imbalance it takes from the other's, so the negated
 * Jacobian is an M-matrix whose columns sum to 1 or more: there is one solution, and Newton's step
 * always exists. Plain iteration needs about as many passes as a scholar has points, because only
 * the imaginary drawn game holds the general level in place. Newton's method needs a few steps,
 * each solved by BiCGSTAB with the diagonal as preconditioner. */
#include "rating/strength.h"

#include <math.h>
#include <stdbool.h>

enum { MAX_STEPS = 30, MAX_INNER_STEPS = 2000, MAX_PRINTED_STEPS = 1000 };

/* The search ends at a step this short that leaves this little imbalance in all. The columns' sums
 * make the latter a bound on the error of the step. */
static const double CONVERGED_STEP = 5e-10;
static const double CONVERGED_IMBALANCE = 2e-10;
/* A step may cover this share of the way to 0 or 1. */
static const double MAX_APPROACH = 0.9;
/* A first guess keeps this far from 0 and 1. */
static const double MARGIN = 1e-15;
/* Each linear solve shrinks the imbalance by this factor. */
static const double INNER_TOLERANCE = 1e-4;
/* What each of two scholars is taken to score in a draw. Those who agree play no deciding game, so
 * without this the few points that fall to luck would order them, and lift some near the top. */
static const double DRAW_POINTS = 0.05;
/* In a large mistaken crowd some always get a lucky point and lose none. They must not equal an
 * expert, or they could vouch. */
static const double MOST_DRAWS_A_POINT = 10;

typedef struct {
    const ScgPayoffs *payoffs;
    size_t count;
    double draws; /* imaginary drawn games: 1, but for the detour */
    double *strength;
    double *mobility; /* 1 / (W + L + 1), or 0 for a fixed scholar */
    double *imbalance;
    double *step;
    double *shadow, *direction, *image, *scaled, *second_image; /* BiCGSTAB's */
} Solver;

enum { SOLVER_VECTORS = 8, DETOUR_FIRST_POWER = 40 };

static double dot(const Solver *solver, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < solver->count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double total_imbalance(const Solver *solver)
{
    double sum = 0;
    for (size_t i = 0; i < solver->count; i++)
        sum += fabs(solver->imbalance[i]);
    return sum;
}

static void add_scaled(const Solver *solver, double *sum, double factor, const double *term)
{
    for (size_t i = 0; i < solver->count; i++)
        sum[i] += factor * term[i];
}

/* Losses to a scholar who is fixed at 1 cost nothing, so draws beside them would be pure gain, and
 * lift a whole crowd to 1 in time. Likewise downwards, with one who is fixed at 0. */
static double drawn_points(const Solver *solver, const ScgPairScores *meeting)
{
    bool one_sided =
        (solver->mobility[meeting->first] == 0 || solver->mobility[meeting->second] == 0) &&
        meeting->first_scored + meeting->second_scored > 0;
    return meeting->draws > 0 && !one_sided ? DRAW_POINTS * meeting->draws : 0;
}

/* Never having conceded shows little in one who has hardly scored either: its draws place it. */
static void fix_the_one_sided(Solver *solver)
{
    struct {
        double scored, conceded, draws;
    } *sums = g_malloc0_n(solver->count, sizeof *sums);
    for (size_t k = 0; k < solver->payoffs->meeting_count; k++) {
        const ScgPairScores *meeting = &solver->payoffs->meetings[k];
        sums[meeting->first].scored += meeting->first_scored;
        sums[meeting->first].conceded += meeting->second_scored;
        sums[meeting->first].draws += fmax(meeting->draws, 0);
        sums[meeting->second].scored += meeting->second_scored;
        sums[meeting->second].conceded += meeting->first_scored;
        sums[meeting->second].draws += fmax(meeting->draws, 0);
    }
    for (size_t i = 0; i < solver->count; i++) {
        bool top = sums[i].conceded == 0 && sums[i].scored * MOST_DRAWS_A_POINT > sums[i].draws;
        bool mobile = !top && !(sums[i].scored == 0 && sums[i].conceded > 0);
        solver->mobility[i] = mobile;
        solver->strength[i] = mobile ? CLAMP(solver->strength[i], MARGIN, 1 - MARGIN) : top;
    }
    g_free(sums);
}

/* Adds each scholar's W to `wins`, and L to `losses`. They may be one array. Without a `solver`,
 * draws do not count. */
static void weigh(const ScgPayoffs *payoffs, const Solver *solver, const double *s, double *wins,
                  double *losses)
{
    for (size_t k = 0; k < payoffs->meeting_count; k++) {
        const ScgPairScores *meeting = &payoffs->meetings[k];
        guint32 i = meeting->first, j = meeting->second;
        double drawn = solver != NULL ? drawn_points(solver, meeting) : 0;
        double won = meeting->first_scored + drawn, lost = meeting->second_scored + drawn;
        wins[i] += won * s[j];
        wins[j] += lost * s[i];
        losses[i] += lost * (1 - s[j]);
        losses[j] += won * (1 - s[i]);
    }
}

/* Knuth's two-sum: what the addition rounds away is added to `lost`. */
static void add_exactly(double *sum, double *lost, double term)
{
    double rounded = *sum + term;
    double part = rounded - *sum;
    *lost += (*sum - (rounded - part)) + (term - part);
    *sum = rounded;
}

/* Heavy flows nearly cancel, and any error in their total would shift the general level. So both
 * sides of a meeting get the same rounded flow, and the sums are exact. */
static void linearise(Solver *solver)
{
    const double *s = solver->strength;
    double *totals = solver->scaled, *lost = solver->image;
    for (size_t i = 0; i < solver->count; i++) {
        solver->imbalance[i] = lost[i] = 0;
        totals[i] = solver->draws;
    }
    weigh(solver->payoffs, solver, s, totals, totals);
    for (size_t k = 0; k < solver->payoffs->meeting_count; k++) {
        const ScgPairScores *meeting = &solver->payoffs->meetings[k];
        guint32 i = meeting->first, j = meeting->second;
        double drawn = drawn_points(solver, meeting);
        double won = meeting->first_scored + drawn, conceded = meeting->second_scored + drawn;
        double flow = won * (1 - s[i]) * s[j] - conceded * (1 - s[j]) * s[i];
        add_exactly(&solver->imbalance[i], &lost[i], flow);
        add_exactly(&solver->imbalance[j], &lost[j], -flow);
    }
    for (size_t i = 0; i < solver->count; i++) {
        bool mobile = solver->mobility[i] > 0;
        solver->imbalance[i] =
            mobile ? solver->imbalance[i] + lost[i] + solver->draws * (0.5 - s[i]) : 0;
        solver->mobility[i] = mobile ? 1 / totals[i] : 0;
    }
}

/* Puts the preconditioned `vector` in `scaled`, and in `relief` how much imbalance a step of
 * `scaled` would take away. */
static void try_step(Solver *solver, const double *vector, double *relief)
{
    const double *s = solver->strength;
    double *x = solver->scaled;
    for (size_t i = 0; i < solver->count; i++) {
        x[i] = vector[i] * solver->mobility[i];
        relief[i] = solver->draws * x[i];
    }
    for (size_t k = 0; k < solver->payoffs->meeting_count; k++) {
        const ScgPairScores *meeting = &solver->payoffs->meetings[k];
        guint32 i = meeting->first, j = meeting->second;
        double drawn = drawn_points(solver, meeting);
        double won = meeting->first_scored + drawn, lost = meeting->second_scored + drawn;
        double flow =
            (won * (1 - s[i]) + lost * s[i]) * x[j] - (won * s[j] + lost * (1 - s[j])) * x[i];
        relief[i] -= flow;
        relief[j] += flow;
    }
    for (size_t i = 0; i < solver->count; i++)
        relief[i] = solver->mobility[i] > 0 ? relief[i] : 0;
}

/* Uses up `imbalance`. A breakdown leaves a partial step, and the next one starts afresh. */
static void find_step(Solver *solver)
{
    double *rest = solver->imbalance;
    for (size_t i = 0; i < solver->count; i++) {
        solver->step[i] = 0;
        solver->shadow[i] = solver->direction[i] = rest[i];
    }
    double rho = dot(solver, rest, rest);
    double enough = fmax(total_imbalance(solver) * INNER_TOLERANCE, CONVERGED_IMBALANCE);
    for (int round = 0; round < MAX_INNER_STEPS; round++) {
        try_step(solver, solver->direction, solver->image);
        double alpha = rho / dot(solver, solver->shadow, solver->image);
        if (!isnormal(alpha))
            return;
        add_scaled(solver, solver->step, alpha, solver->scaled);
        add_scaled(solver, rest, -alpha, solver->image);

        try_step(solver, rest, solver->second_image);
        double omega = dot(solver, solver->second_image, rest) /
                       dot(solver, solver->second_image, solver->second_image);
        if (!isnormal(omega))
            return;
        add_scaled(solver, solver->step, omega, solver->scaled);
        add_scaled(solver, rest, -omega, solver->second_image);
        if (total_imbalance(solver) <= enough)
            return;

        double next_rho = dot(solver, solver->shadow, rest);
        double beta = next_rho / rho * alpha / omega;
        rho = next_rho;
        for (size_t i = 0; i < solver->count; i++)
            solver->direction[i] =
                rest[i] + beta * (solver->direction[i] - omega * solver->image[i]);
    }
}

/* Returns the length that the step asked for. */
static double take_step(Solver *solver)
{
    double longest = 0;
    for (size_t i = 0; i < solver->count; i++) {
        double s = solver->strength[i], step = solver->step[i];
        solver->strength[i] += fmin(fmax(step, -MAX_APPROACH * s), MAX_APPROACH * (1 - s));
        longest = fmax(longest, fabs(step));
    }
    return longest;
}

static bool settle(Solver *solver)
{
    for (int round = 0; round < MAX_STEPS; round++) {
        linearise(solver);
        find_step(solver);
        if (take_step(solver) < CONVERGED_STEP &&
            total_imbalance(solver) <= CONVERGED_IMBALANCE * solver->draws)
            return true;
    }
    return false;
}

/* From far away, very heavy payoffs can send Newton's method in circles. With enough imaginary
 * draws everyone is near 1/2, and each result on the way down to one is a close guess at the next.
 */
static void take_detour(Solver *solver)
{
    for (size_t i = 0; i < solver->count; i++)
        solver->strength[i] = 0.5;
    fix_the_one_sided(solver);
    for (int power = DETOUR_FIRST_POWER; power >= 0; power -= 2) {
        solver->draws = ldexp(1, power);
        settle(solver);
    }
}

void scg_strength_solve(const ScgPayoffs *payoffs, double *strengths)
{
    size_t count = payoffs->scholar_count;
    if (count == 0)
        return;
    g_autofree double *space = g_new0(double, (SOLVER_VECTORS * count));
    Solver solver = {.payoffs = payoffs,
                     .count = count,
                     .draws = 1,
                     .strength = strengths,
                     .mobility = space,
                     .imbalance = space + count,
                     .step = space + 2 * count,
                     .shadow = space + 3 * count,
                     .direction = space + 4 * count,
                     .image = space + 5 * count,
                     .scaled = space + 6 * count,
                     .second_image = space + 7 * count};
    fix_the_one_sided(&solver);
    if (!settle(&solver))
        take_detour(&solver);
}

void scg_strength_printed(const ScgPayoffs *payoffs, double *strengths)
{
    size_t count = payoffs->scholar_count;
    for (size_t i = 0; i < count; i++)
        strengths[i] = 1;
    bool moved = true;
    for (int round = 0; moved && round < MAX_PRINTED_STEPS; round++) {
        g_autofree double *wins = g_new0(double, count);
        g_autofree double *losses = g_new0(double, count);
        weigh(payoffs, NULL, strengths, wins, losses);
        moved = false;
        for (size_t i = 0; i < count; i++) {
            double total = wins[i] + losses[i];
            double next = total > 0 ? wins[i] / total : 0.5;
            moved |= next != strengths[i];
            strengths[i] = next;
        }
    }
}
