import math

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

import santafe as sf
from santafe import plots

CLOCK = sf.Multiperiodic(c=1)
RANDOM = [
    sf.Multiperiodic(c=1, hands="random", seed=1),
    sf.Multiperiodic(periods=[2, 3, 5, 1], hands="random", seed=2),
    sf.IID(c=9, seed=3),
    sf.IID(c=1, law="zipf", seed=4),
    sf.IID(probabilities=[0.5, 0.3, 0.2], seed=5),
    sf.Tampered(c=9, reset=0.1, burst=2, seed=6),
]
CURVES = [
    (plots.tokens, (3, 1), [2, 3, 4], [2, 1, 3]),
    (plots.tail_frequency, ([4, 1, 2, 2],), [1, 2, 4], [1, 1 / 2, 1 / 4]),
    (plots.waiting_time, ([1, 5, 10],), [1, 5, 10], [1, 10, 34]),
    (plots.num_types, ([1, 1e1, 34],), [1, 10, 34], [1, 5, 10]),
    (plots.learning_curve, ([1, 3], math.inf), [1, 3], [1 / 4, 1 / 8]),
    (plots.learning_curve, (7, [10, 34]), [10, 34], [1 / 12, 1 / 16]),
]


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize(("draw", "arguments", "x", "y"), CURVES)
def test_draws_the_exact_values_on_the_given_axes(ax, draw, arguments, x, y):
    assert draw(CLOCK, *arguments, ax=ax, label="mine") is ax
    (line,) = ax.lines
    np.testing.assert_allclose(line.get_xydata().T, [x, y])
    assert line.get_label() == "mine"


def test_a_new_figure_has_the_style_and_leaves_the_settings_alone():
    before = plt.rcParams["axes.spines.top"]
    ax = plots.num_types(CLOCK, [1, 10])
    plt.close(ax.figure)
    assert not ax.spines["top"].get_visible()
    assert plt.rcParams["axes.spines.top"] == before


def test_curves_take_the_safe_colours_in_turn(ax):
    for c in 1, 2:
        plots.tail_frequency(sf.Multiperiodic(c), [1, 10], ax)
    assert [line.get_color() for line in ax.lines] == ["#0072B2", "#D55E00"]


def test_the_band_spans_the_bounds(ax):
    plots.waiting_time(CLOCK, [3, 10], ax, bounds=True)
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    np.testing.assert_allclose(np.unique(heights), [3, 6, 10, 55])


def test_the_surface_has_n_up_and_t_across_and_its_ridge(ax):
    plots.error_surface(CLOCK, [1, 3, 9], [4, 34], ax)
    np.testing.assert_allclose(1 / ax.collections[0].get_array(), [[4, 4], [8, 8], [8, 20]])
    assert ax.lines[0].get_ydata().tolist() == [3, 10]


@pytest.mark.slow
@pytest.mark.parametrize("narration", RANDOM, ids=repr)
def test_every_plot_takes_a_random_narration(narration):
    axes, x = Figure().subplots(6), [1, 2, 3]
    for ax, (draw, arguments, y) in zip(
        axes[:5],
        [
            (plots.tokens, [3], narration.tokens(3)),
            (plots.tail_frequency, [x], narration.tail_frequency(x)),
            (plots.waiting_time, [x], narration.waiting_time(x)),
            (plots.num_types, [x], narration.num_types(x)),
            (plots.learning_curve, [9, x], sf.expected_error(narration, 9, x)),
        ],
        strict=True,
    ):
        (line,) = draw(narration, *arguments, ax=ax).lines
        np.testing.assert_array_equal(line.get_data(), [x, y])
    surface = plots.error_surface(narration, [1, 2], x, axes[5]).collections[0]
    np.testing.assert_array_equal(
        surface.get_array(), sf.expected_error(narration, [[1], [2]], x)
    )
    assert not axes[5].lines
    simulated = "simulated" in surface.colorbar.ax.get_ylabel()
    assert simulated == isinstance(narration, sf.Tampered)


@pytest.mark.parametrize("narration", RANDOM, ids=repr)
def test_random_narrations_have_no_bounds(ax, narration):
    with pytest.raises(ValueError, match="aligned hands"):
        plots.waiting_time(narration, [1, 2, 3], ax, bounds=True)
    assert not ax.has_data()


@pytest.mark.parametrize(
    ("narration", "scale"),
    [(sf.Multiperiodic(9), "linear"), (RANDOM[4], "linear"), (sf.IID(100), "log")],
)
def test_only_towering_types_get_a_log_scale(ax, narration, scale):
    plots.tokens(narration, 300, ax=ax).figure.draw_without_rendering()
    assert (ax.get_xscale(), ax.get_yscale()) == ("linear", scale)


def test_small_types_drawn_later_keep_the_log_scale(ax):
    plots.tokens(CLOCK, 10, ax=plots.tokens(sf.IID(9), 100, ax=ax))
    assert ax.get_yscale() == "log"


def test_late_times_stay_apart(ax):
    plots.tokens(sf.IID(1), 3, 10**18, ax)
    assert ax.lines[0].get_xydata()[:, 0].tolist() == [1, 2, 3]
    assert "1,000,000,000,000,000,000" in ax.get_xlabel()


def test_an_exponential_fall_does_not_flatten_the_curve(ax):
    plots.learning_curve(sf.IID(probabilities=[0.5, 0.5]), 2, [1, 10, 900], ax)
    assert 1e-5 < ax.get_ylim()[0] < 2**-11


def test_zeros_alone_are_refused(ax):
    certain = sf.IID(probabilities=[1])
    for draw, arguments in [
        (plots.tail_frequency, [[2, 3]]),
        (plots.learning_curve, [1, [1, 2]]),
        (plots.error_surface, [[1, 2], [1, 2]]),
    ]:
        with pytest.raises(ValueError, match="no log scale can show"):
            draw(certain, *arguments, ax=ax)


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (plots.learning_curve, (1, 1), "exactly one of N and T"),
        (plots.learning_curve, ([1], [1]), "exactly one of N and T"),
        (plots.learning_curve, (1, [0, 1]), "T must be a whole number ≥ 1"),
        (plots.num_types, ([],), "t must be a list"),
        (plots.error_surface, ([1, 1], [1, 2]), "two distinct values"),
    ],
)
def test_bad_arguments_leave_no_figure(draw, arguments, message):
    figures = plt.get_fignums()
    with pytest.raises(ValueError, match=message):
        draw(CLOCK, *arguments)
    assert plt.get_fignums() == figures
