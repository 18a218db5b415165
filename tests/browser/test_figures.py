"""The figures to drag, on a bare page, by mouse, finger and keyboard."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sample_figures import CALLS, drag, made, swipe, touch

from mlrefined_cs import Costs, WeightedSoftmaxClassifier, total_cost, weighted_softmax
from mlrefined_cs.widgets.draggable import drag_points, drag_threshold
from mlrefined_cs.widgets.draggable.module import script, styles

MARKUP = "<img src=x><b>&amp;"
DEGENERATE = [
    "drag_threshold(y, [7] * 8, Costs(fp=1, fn=5), curve='precision-recall')",
    "drag_threshold(y, y, Costs(fp=1, fn=5, tp=-3, tn=-1), scale='log', sample_weight=x)",
    "drag_threshold(y, [1e9 + v for v in x], Costs(fp=1e-9, fn=1e9))",
    "drag_costs(Costs(fp=-1, fn=-1, tp=-2, tn=-2), review=(0, 0), probability=1)",
    "drag_points([3, 3], [0, 1])",
    "drag_points([[0, 0], [1, 1]], [0, 1], [1e-6, 1e6], panel='balance', l2=1)",
    "drag_solvers(x, y, start=(3000, 3000), learning_rate=1e9, steps=1)",
]


@pytest.fixture
def show(page):
    """Call it with a figure, or with the code for one. An error in the page fails the test."""
    errors = []
    listeners = {
        "pageerror": lambda error: errors.append(error.stack),
        "console": lambda message: message.type == "error" and errors.append(message.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def show(figure):
        page.set_content(f"<style>{styles()}</style><div></div><div style='height: 200vh'></div>")
        page.add_script_tag(content=script())
        data = (made(figure) if isinstance(figure, str) else figure).data
        page.evaluate("(data) => void mountFigure(document.querySelector('div'), data)", data)
        return page.locator(".cs-figure")

    yield show
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert errors == []


def press(figure, *names):
    for name in names:
        figure.get_by_role("button", name=name).click()


def number_after(words, figure):
    return float(re.search(rf"{words}\s*([\d.]+)", figure.inner_text())[1])


def use_everything(figure):
    for handle in figure.locator(".csf-handle").all():
        for key in ["Shift+ArrowUp", "ArrowRight"]:
            handle.press(key)
    for slider in figure.locator("[type=range]").all():
        slider.press("End")
    for box in figure.locator("[type=number]").all():
        for value in ["", "-2", "1e300", "0"]:
            box.fill(value)
    for button in figure.locator(".csf-body :is(button, [type=checkbox]):visible").all()[::-1]:
        button.dispatch_event("click")


@pytest.mark.parametrize("call", [*CALLS.values(), *DEGENERATE])
def test_every_control_can_be_used_and_reset_restores_the_start(show, call):
    figure = show(call)
    start = figure.inner_html()
    use_everything(figure)
    assert figure.inner_html() != start
    assert not re.search("NaN|undefined|Infinity", start + figure.inner_html())
    press(figure, "Reset")
    assert figure.inner_html() == start


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_on_a_phone_it_fits_and_a_finger_drags_a_handle_or_else_scrolls(show, page, call):
    page.set_viewport_size({"width": 340, "height": 700})
    figure = show(call)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    handle = figure.locator(".csf-handle").first
    before = handle.bounding_box()["x"]
    touch(handle, -40, -20)
    assert handle.bounding_box()["x"] == pytest.approx(before - 40, abs=12)
    assert page.evaluate("scrollY") == 0
    panel = figure.locator("svg").first.bounding_box()
    swipe(page, panel["x"] + panel["width"] / 2, panel["y"] + panel["height"] - 4, 0, -150)
    page.wait_for_function("scrollY > 0")


@pytest.mark.parametrize(
    "call",
    [
        "drag_threshold(y, x, C, names=[M, M], actions=[M, M], xlabel=M, title=M)",
        "drag_threshold(y, x, C, groups=[M, M + '2'] * 4)",
        "drag_costs(C, review=1, names=[M, M], actions=[M, M, M], xlabel=M)",
        "drag_points(x, y, names=[M, M], xlabel=M, ylabel=M, panel='balance')",
        "drag_solvers(x, y, xlabel=M, ylabel=M)",
    ],
)
def test_labels_stay_text(show, call):
    figure = show(f"(lambda M, C: {call})({MARKUP!r}, Costs(fp=1, fn=5))")
    use_everything(figure)
    expect(figure).to_contain_text(MARKUP)
    expect(figure.locator("img, b")).to_have_count(0)


def test_the_total_follows_the_threshold_and_the_costs_and_the_answer_waits(show):
    rng = np.random.default_rng(0)
    scores = rng.random(300)
    y = (rng.random(300) < scores).astype(int)
    figure = show(drag_threshold(y, scores, Costs(fp=1, fn=5)))
    handle = figure.get_by_role("slider")
    for pixels, miss in [(-90, 5), (200, 9), (900, 2)]:
        drag(handle, pixels, 0)
        figure.get_by_label("cost of a miss").fill(str(miss))
        predicted = (scores >= number_after("T =", figure)).astype(int)
        assert number_after("total cost", figure.locator(".csf-result")) == total_cost(
            y, predicted, Costs(fp=1, fn=miss)
        )
    expect(figure).not_to_contain_text("Elkan")
    press(figure, "Reveal")
    expect(figure).to_contain_text("Elkan's T: 0.333")


def test_groups_move_apart_until_they_share_a_threshold(show):
    figure = show(CALLS["groups"])
    first, second = figure.get_by_role("slider").all()
    first.press("Shift+ArrowRight")
    expect(second).to_have_attribute("aria-valuenow", "0.5")
    figure.get_by_label("one threshold for all").check()
    second.press("ArrowRight")
    for handle in (first, second):
        expect(handle).to_have_attribute("aria-valuenow", "0.61")


@pytest.mark.parametrize("call", ["drag_costs(C)", "drag_threshold(y, x, C)"])
def test_a_matrix_has_a_row_for_each_truth_and_a_column_for_each_prediction(show, call):
    figure = show(f"(lambda C: {call})(Costs(tn=1, fp=20, fn=30, tp=4))")
    rows = figure.get_by_role("row").all()
    expect(rows[0]).to_contain_text(re.compile("predict negative.*predict positive"))
    for row, truth, costs in [(1, "negative", ["1", "20"]), (2, "positive", ["30", "4"])]:
        expect(rows[row].get_by_role("rowheader")).to_contain_text(truth)
        assert [box.input_value() for box in rows[row].get_by_role("spinbutton").all()] == costs


def test_a_cost_line_and_its_box_are_one_number(show):
    figure = show(CALLS["costs"])
    expect(figure).to_contain_text("up to 0.05, then review up to 0.75")
    drag(figure.get_by_role("slider", name="cost of review for positive"), 0, -100)
    fee = figure.get_by_role("spinbutton", name="cost of review for negative")
    assert float(fee.input_value()) > 4
    expect(figure).to_contain_text("Never cheaper: review")
    fee.fill("2")
    expect(figure).to_contain_text("up to 0.1, then review up to 0.5")


def test_the_fit_follows_a_weight_and_merging_keeps_it(show):
    x, y = np.array([1.0, 2, 2, 3, 4, 5]), np.array([-1, 1, 1, -1, 1, 1])
    figure = show(drag_points(x, y, selected=3))
    figure.get_by_role("slider", name="weight").fill("3")
    beta = [1, 1, 1, 3, 1, 1]
    model = WeightedSoftmaxClassifier().fit(x[:, None], y, sample_weight=beta)
    w = [model.intercept_[0], model.coef_[0, 0]]
    for _ in range(2):
        assert number_after("boundary", figure) == pytest.approx(-w[0] / w[1], rel=1e-3)
        cost = number_after("softmax cost", figure)
        assert cost == pytest.approx(weighted_softmax(w, x, y, beta), rel=1e-3)
        chance = model.predict_proba([[3]])[0, 1]
        assert number_after("Selected: probability", figure) == pytest.approx(chance, abs=0.005)
        figure.get_by_text("Merge twins").dispatch_event("click")
    expect(figure.locator(".csf-point")).to_have_count(5)


def test_a_point_is_dropped_on_another_flipped_and_added(show, page):
    figure = show(drag_points([1, 2, 3, 4], [0, 1, 0, 1], selected=0))
    ring, points = figure.locator(".csf-handle"), figure.locator(".csf-point")
    drag(ring, points.nth(2).bounding_box()["x"] - points.first.bounding_box()["x"] + 3, 0)
    expect(points).to_have_count(3)
    expect(figure.get_by_role("slider", name="weight")).to_have_value("2")
    drag(ring, -320, 0)
    expect(figure).to_contain_text("The classes are separable")
    drag(ring, 0, -200)
    expect(figure).to_contain_text("nothing to fit")
    figure.locator("svg").first.dblclick()
    expect(points).to_have_count(4)


def test_balance_makes_the_totals_equal(show):
    figure = show(drag_points([1, 2, 3, 4, 5, 6, 7], [0, 0, 1, 0, 0, 0, 1], panel="balance"))
    expect(figure.locator(".csf-large")).to_have_text(["5", "2"])
    press(figure, "Balance")
    expect(figure.locator(".csf-large")).to_have_text(["5", "5"])


def test_the_class_weight_has_a_notch_where_the_balance_is_level(show):
    figure = show(drag_points(range(7), [0, 0, 0, 0, 0, 1, 0], panel="balance"))
    for position, total in [("0.75", "5.6"), ("0.8", "6"), ("0.85", "7.1")]:
        figure.get_by_role("slider", name="class weight").fill(position)
        expect(figure.locator(".csf-large")).to_have_text(["6", total])


def test_a_solver_that_leaves_the_picture_is_named_at_its_edge(show):
    figure = show("drag_solvers(x, y, start=(9, 9), xlim=(-9, 9), ylim=(-9, 9))")
    contours = figure.locator("svg").first
    expect(contours).not_to_contain_text("Newton's method")
    press(figure, "Step")
    expect(contours).to_contain_text("Newton's method")


@pytest.mark.new_tab
def test_the_solvers_step_and_play_to_the_end(show, page):
    page.clock.install()
    figure = show(CALLS["solvers"])
    step, reports = figure.get_by_role("slider", name="step"), figure.locator(".csf-report")
    press(figure, "Step", "Step")
    expect(step).to_have_value("2")
    press(figure, "Play")
    page.clock.run_for(20_000)
    expect(step).to_have_value("30")
    expect(reports).to_contain_text(["above the minimum", "at the minimum since step"])
    press(figure, "Play", "Reset")
    page.clock.run_for(2000)
    expect(step).to_have_value("0")
