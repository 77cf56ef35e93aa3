"""Every number that decides the order in which the prover tries things.

They were tuned on tests/corpus, for the number of claims decided and then for time. None can make a
verdict wrong. After changing one, compare `python -m tests.benchmarks claims` before and after.
"""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Weights(NamedTuple):
    """A difficulty of 1 is about that of a short polynomial in one variable."""

    # How hard a goal looks. Each further variable multiplies it, and each transcendental atom adds to it.
    per_variable: float = 1.8
    per_constraint: float = 0.9  # the share that a hypothesis on several variables counts
    size_exponent: float = 0.85
    fixed_cost: float = 0.2  # of a step, and so of a goal that is evident
    lesser_goals: float = 0.3  # the share that goals other than the hardest count
    closed_goal: float = 0.5  # one with no variable
    base: float = 0.6
    per_term: float = 0.35
    term_exponent: float = 0.7
    per_atom_kind: float = 0.9
    per_cofactor: float = 0.5  # each further atom in one product
    per_variable_power: float = 0.9
    per_denominator: float = 0.3
    per_argument_node: float = 0.06
    per_sum: float = 3
    per_divergence: float = 4  # kl opens into four logarithms
    without_samples: float = 1.5  # with nothing to steer by, every tactic looks good and few are
    with_taylor_model: float = 0.3

    # Boxes. They are cheap in few bounded variables with room to spare, and useless at a point of contact.
    at_contact: float = 16
    contact_margin: float = 1e-7  # least value over the median
    near_contact: float = 4
    near_margin: float = 1e-3
    boxes_by_dimension: tuple[float, ...] = (0.12, 0.25, 0.5, 0.8, 1.2, 1.6)
    per_unbounded: float = 9
    seemingly_bounded: float = 50
    vanishing_end: float = 1e-5  # a value at an end, over the median, below which boxes stall
    boxes_beside_taylor: float = 6  # a Taylor model does the same work better

    # The search itself.
    greed: float = 4.2  # how much an estimate counts against the work already sunk into a tactic
    patience: float = 20.0  # slices after which sunk work begins to count
    sunk_after_progress: float = 0.5  # the share of it that still counts once one of its goals is proved
    good_enough: float = (
        1.25  # a tactic below this multiple of its family's estimate is tried before more are built
    )
    stuck: float = 0.4  # a goal is at least this hard, times the root of the slices that it has resisted
    # These rules can go on for ever without progress, so each further use on a path costs this much more.
    repeats: Mapping[str, float] = MappingProxyType(
        {
            "induct": 3.0,
            "contrapose": 1.5,
            "drop": 1.15,
            "cases": 1.06,
            "name": 1.08,
            "split": 1.12,
            "compare": 1.12,
            "sum_at_least": 1.3,
            "sum_at_most": 1.3,
        }
    )
    compound_goal: float = 4.0  # one that is not a relation
    reused_plan: float = 0.5  # what proved a like goal
    attempt_horizon: float = 60  # an attempt is on course if it seems to need fewer slices than this
    attempt_on_course: float = 0.97
    # Most attempts that succeed do so at once, and the rest are long. So the first slices count for most.
    attempt_stalling: float = 0.2  # what a slice that is not on course adds to the estimate, at first
    attempt_settling: float = 4  # slices after which that has halved
    attempt_waiting: float = 1.05  # it cannot tell how far it has come

    # When each family of tactics is thought of, as a multiple of the goal's difficulty. Lower is sooner.
    taylor_bounded: float = 0.1
    taylor_unbounded: float = 0.6
    angles_of_several: float = 0.1
    angles_of_one: float = 0.6
    series: float = 0.2
    eliminations_among_pieces: float = 0.7
    generalisations_among_pieces: float = 1.3
    integer_steps_among_pieces: float = 2
    instead_of_sign: float = 1.5  # other ways to show that a term is not 0
    slopes_before_reducing: float = 0.55
    estimates_before_reducing: float = 1.6
    slopes: float = 0.45
    logarithms_of_powers: float = 0.2
    rearranging: float = 0.6
    naming_in_several: float = 0.45
    naming_in_one: float = 1.2
    hypotheses_in_several: float = 0.75
    hypotheses_in_one: float = 0.3
    dominance_in_one: float = 0.6
    dominance_in_several: float = 0.8
    weaker_hypotheses: float = 0.9
    hypotheses_to_algebra: float = 0.2  # the same, where only the hypotheses are transcendental
    splits: float = 1.0
    generalisations: float = 1.7
    estimates: float = 1.2
    linear_combination: float = 0.5
    homogenising: float = 0.1
    eliminations: float = 0.6
    logarithm_alone: float = 0.45
    renaming: float = 0.85
    straightening: float = 1.1
    slopes_of_quotients: float = 0.55
    telescoping: float = 0.25
    bounds_by_laws: float = 0.5

    # The same for cones and for sums of squares, in that order, by the kind of goal.
    polynomial_in_many: tuple[float, ...] = (0.15, 0.3)
    polynomial_in_few: tuple[float, ...] = (0.3, 0.8)
    trigonometric: tuple[float, ...] = (3, 0.5)
    with_radicals: tuple[float, ...] = (1, 0.6)
    transcendental: tuple[float, ...] = (2, 3)  # setting such atoms free seldom leaves a true goal

    # Single tactics. An estimate ranks one until it is applied; a penalty then scales what it leaves.
    branch: float = 3
    likely_branch: float = 2  # taken off for a branch that holds on every sample
    branch_penalty: float = 4
    likely_branch_penalty: float = 3
    last_resort: float = 4
    drop_choice_penalty: float = 1.2
    settle: float = 0.5  # show one sign, and go on with it
    denominator_penalty: float = 0.8
    heavy_sign: float = 3  # the difficulty above which a sign that has served is dropped
    reduce: float = 0.6
    reduce_penalty: float = 0.9
    reduce_with_sums: float = 1.6  # a comparison of sums works as well before it, and reads better
    both_directions: float = 3
    contradict_limit: float = 2  # a plain limit is the less likely to be at fault
    drop: float = 0.8
    contrapose_to_harder: float = 1.05
    contrapose: float = 1.4
    lossy_penalty: float = 1.1  # for a step that gives something away
    weaken_to_algebra: float = 0.4
    weaken: float = 0.8
    classical_bound: float = 0.5  # the most that proving one is taken to cost
    compare_penalty: float = 1.05
    compare: float = 0.3
    sign_case: float = 1.1
    case_penalty: float = 0.9
    side_goal: float = 1 / 3  # a sign or an end that a rule asks for on the way
    undo_power: float = 0.6
    radical_case: float = 1.4
    exponentiate: float = 0.5
    exponentiate_penalty: float = 1.1
    piece: float = 0.7
    unseen_piece: float = 1.5  # a case that no sample falls in
    integer_value: float = 0.3
    integer_count_exponent: float = 0.7
    enumerate_penalty: float = 0.5
    parity: float = 0.2
    excluded_point: float = 0.5
    excluded_point_penalty: float = 0.7
    zero_factor: float = 0.3
    zero_factor_penalty: float = 0.6
    root_of_equation: float = 0.5
    root_of_inequality: float = 0.9
    natural_cut_penalty: float = 0.8  # at a point of contact, or the sign of a root
    first_integer: float = 1.4
    first_integer_penalty: float = 1.1
    blind_cut: float = 2.2
    blind_cut_penalty: float = 1.2
    exact_law: float = 0.4  # floors and W, which their laws define
    invert: float = 0.45
    bounding_law: float = 1.3
    law_penalty: float = 0.6
    generalise_penalty: float = 1.15
    shares_in_all: float = 0.98  # of the dominant term, leaving room to round them
    dominance_penalty: float = 0.9
    slack_used: float = 0.7  # of the room at the far end, where the cut is made
    shares_at_end: float = 0.99
    add_angles: float = 0.7
    series_term_penalty: float = 0.4
    series_sum_penalty: float = 0.1
    homogenise: float = 0.25
    homogenise_penalty: float = 0.3
    name_root: float = 0.5
    between_zeros: float = 0.4
    between_zeros_penalty: float = 0.7
    taylor_model: float = 0.1
    evident_tail: float = 0.3
    other_tail: float = 0.9
    evident_tail_penalty: float = 0.6
    name_reciprocal: float = 1.5

    # Changes of variable: penalties, and the most difficulty that each may leave, relative to the goal's.
    mere_renaming: float = 1.2
    per_extra_variable: float = 1.15
    per_obstacle: float = 1.2
    lost_integer: float = 1.2
    least_naming_penalty: float = 0.8
    most_after_argument: float = 0.85
    most_after_ratio: float = 0.9
    next_ratio: float = 1.3
    most_after_renaming: float = 0.95
    most_after_straightening: float = 2.0
    straightening_penalty: float = 1.1
    most_after_naming_factor: float = 1.5

    # Following a slope.
    evident_slope: float = 0.6  # it puts a limit for its variable and loses nothing, however long the result
    limit_in_several: float = 0.5
    second_variant: float = 0.3  # of the strict and the weak rule, the less likely
    divisor_case: float = 1.3
    rival_ends: float = 1.3
    rather_boxes: float = 1.5  # a side is left to boxes if its slope is this much harder
    bare_cut: float = 1.3  # with no plan for either side
    bare_cut_penalty: float = 1.1
    slope_share: float = 0.5  # of a slope's difficulty, before it is known how to use it
    turning: float = 0.25
    bend_terms_in_one: float = 40  # so many terms in a slope add the goal's difficulty once
    bend_terms_in_several: float = 120
    settled_slope_share: float = 0.7
    settled_in_one: float = 0.1
    settled_in_several: float = 0.45

    # Sums. Each term that is kept apart from a comparison lengthens the proof.
    induct_on_limit: float = 0.5
    induct_on_factorial: float = 0.9
    induct_otherwise: float = 2.0
    induct_penalty: float = 0.8
    geometric: float = 0.15
    geometric_penalty: float = 0.3
    both_for_sums: float = 0.6  # a sum that telescopes exactly is bounded from each side
    integral_test_from: float = 3  # the difficulty above which it is worth trying
    integral_test: float = 0.5
    per_kept_term: float = 0.25
    telescope_penalty: float = 0.7
    keep_more: float = 0.8
    keep_more_if_stuck: float = 0.3
    keep_more_per_term: float = 0.05
    per_skipped_term: float = 0.125


WEIGHTS = Weights()
