"""What `study` states, against simulations whose truth is known."""

import pickle
import re
import warnings
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import mlrefined_cs as cs
from mlrefined_cs import study
from mlrefined_cs.study import comparison
from mlrefined_cs.study.drift import find_drift
from mlrefined_cs.study.given_scores import GivenScores

COSTS = cs.Costs(fp=1, fn=5)
SOFTMAX = {"softmax": cs.WeightedSoftmaxClassifier(l2=1e-4)}


@pytest.fixture
def stated_costs_only(monkeypatch):
    monkeypatch.setattr(comparison, "FACTORS", (1,))


def posed(frame, **roles):
    return study.pose(cs.read_table(frame, "y"), True, **roles)


def chosen(problem, costs=COSTS, learners=SOFTMAX, methods=("Elkan",), **options):
    encoder = study.default_encoder()
    return study.choose(
        study.compare(problem, encoder, learners, costs, methods=methods, **options)
    )


def words(choice):
    return " ".join(choice.in_words().split())


@pytest.mark.parametrize(("rows", "share", "gap"), [(3000, 0.03, 4), (350, 0.1, 3)])
def test_the_interval_holds_the_true_saving_on_rare_events(stated_costs_only, rows, share, gap):
    held = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        y = rng.random(rows) < share
        choice = study.judge_scores(y, rng.normal(gap * y), cs.Costs(fp=1, fn=20))
        T = choice.threshold
        cost = 20 * share * norm.cdf(T - gap) + (1 - share) * norm.sf(T)
        baseline = 20 * share if choice.verdict.constant[1] == "all negative" else 1 - share
        held += abs(choice.saving - (baseline - cost)) <= choice.margin
    assert held >= 17


def test_perfect_scores_leave_the_chance_in_the_number_of_positives():
    y = np.arange(1000) < 20
    choice = study.judge_scores(y, y * 1.0, cs.Costs(fp=1, fn=20))
    assert choice.margin == pytest.approx(1.96 * 20 * np.sqrt(0.02 * 0.98 / 1000), rel=0.12)


def test_a_saving_that_a_few_rows_carry_is_named():
    rng = np.random.default_rng(0)
    y = rng.random(2000) < 0.1
    scores, amounts = rng.normal(2 * y), rng.lognormal(1, 2.5, 2000)
    assert "A few rows carry" in words(study.judge_scores(y, scores, cs.Costs(fp=1, fn=amounts)))
    assert "A few rows carry" not in words(study.judge_scores(y, scores, COSTS))


def claims(rows, signal, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": rng.normal(size=rows), "amount": rng.lognormal(5, 1.5, rows)})
    chance = expit(signal * frame["a"] - 2)
    return frame.assign(y=rng.random(rows) < chance), chance


@pytest.mark.parametrize("signal", [0, 1.5])
def test_a_budget_goes_where_it_saves_most(stated_costs_only, signal):
    choice = chosen(
        posed(claims(3000, signal)[0]), cs.CostColumns(fp=5, fn="amount"), max_flagged=0.05
    )
    new, chance = claims(20_000, signal, seed=1)
    flags, gain = choice.classifier().predict(new), chance * new["amount"] - (1 - chance) * 5
    assert flags.mean() < 0.06 and gain[flags].sum() > 0.9 * gain.nlargest(1000).sum()
    assert choice.verdict.constant == ("constant", "by costs alone")
    assert (choice.rule.model is None) == (signal == 0)
    if signal == 0:
        cut = float(re.search(r"amount at or above ([\d.]+\d)", words(choice))[1])
        assert (flags == (new["amount"] >= cut)).mean() > 0.999


@pytest.mark.parametrize("method", ["calibrated", "auto"])
def test_at_most_keeps_the_flags_that_save_most(stated_costs_only, method):
    costs = cs.CostColumns(fp=200, fn="amount")
    compared = chosen(posed(claims(1500, 2)[0]), costs, methods=[method]).comparison
    rule = study.choose(compared, ("softmax", method)).classifier()
    new, chance = claims(2000, 2, seed=1)
    free, capped, loose = (study.decide_file(rule, new, at_most=n) for n in (None, 30, 1999))
    flags, gain = capped["decision"].astype(bool), chance * new["amount"] - (1 - chance) * 200
    assert flags.sum() == 30 and free["decision"][flags].all() and loose.equals(free)
    assert gain[flags].sum() > 0.95 * gain[free["decision"].astype(bool)].nlargest(30).sum()
    with pytest.raises(ValueError, match="whole number of rows"):
        study.decide_file(rule, new, at_most=0.05)


def test_a_row_without_its_costs_or_with_odd_ones_stops_no_other():
    frame = claims(1000, 2)[0].assign(fee=50.0)
    frame.loc[0, ["amount", "fee"]] = -1, -1  # both errors pay
    rule = chosen(posed(frame), cs.CostColumns(fp="fee", fn="amount")).classifier()
    new = frame.head(50).assign(a=[-3, *frame["a"][1:50]])
    whole = study.decide_file(rule, new)
    assert whole["decision"][0] is True  # it is surely negative, and a false alarm pays
    with pytest.warns(UserWarning, match=r"left empty: row\(s\) \[7\]"):
        decided = study.decide_file(rule, new.assign(amount=new["amount"].drop(7)))
    assert decided["decision"][7] is None
    assert decided["decision"].drop(7).equals(whole["decision"].drop(7))


def test_scores_take_constraints_and_a_guarantee_counts_every_row():
    rng = np.random.default_rng(0)
    y = rng.random(2000) < 0.2
    scores = rng.normal(2 * y)
    curve = cs.threshold_curve(y, scores, COSTS)
    for limits in {"max_fpr": 0.02}, {"min_precision": 0.8, "confidence": 0.9}:
        threshold = study.judge_scores(y, scores, COSTS, **limits).threshold
        assert np.array_equal(scores >= threshold, scores >= curve.cheapest(**limits))
    with pytest.warns(UserWarning, match="tie at the highest score"):
        study.judge_scores(y, scores > 1, COSTS, max_flagged=0.05)
    with pytest.warns(UserWarning, match="look reversed"):
        assert "look reversed" in words(study.judge_scores(y, -scores, COSTS))


def test_a_random_baseline_says_that_equal_rows_draw_alike():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"kind": rng.choice(list("abc"), 600), "y": rng.random(600) < 0.4})
    assert "one at a time" in words(chosen(posed(frame), max_flagged=0.3))


@pytest.mark.parametrize("copied", ["every row", "the positives", "categories"])
def test_copies_of_noise_save_nothing(copied):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(400, 9)) if copied == "categories" else rng.normal(size=(400, 4))
    frame = pd.DataFrame(X).add_prefix("x").assign(y=rng.random(400) < 0.2)
    extra = frame[frame["y"]].sample(200, replace=True, random_state=0)
    with pytest.warns(UserWarning, match="copies of others"):
        problem = posed(pd.concat([frame, extra if copied == "the positives" else frame]))
    forest = study.default_learners(problem)["forest"].set_params(n_estimators=5, oob_score=False)
    assert chosen(problem, learners={"forest": forest}).rule.model is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("one_hot", [False, True])
def test_a_table_of_few_categories_repeats_by_nature(one_hot):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abcd"), (3000, 4))).add_prefix("x")
    y = rng.random(3000) < np.where(X["x0"] == "a", 0.3, 0.02)
    assert posed((pd.get_dummies(X) if one_hot else X).assign(y=y)).groups is None


def test_risky_merchants_among_sixty_are_found():
    def sales(rows, seed):
        rng = np.random.default_rng(seed)
        merchant = rng.integers(60, size=rows)
        y = rng.random(rows) < np.where(merchant % 10 == 0, 0.7, 0.01)
        return pd.DataFrame({"merchant": [f"m{k}" for k in merchant], "y": y}), merchant % 10 == 0

    problem, (new, risky) = posed(sales(2000, 0)[0]), sales(500, 1)
    rule = pickle.loads(pickle.dumps(chosen(problem).classifier()))
    assert np.array_equal(rule.predict(new), risky)
    assert study.default_encoder().fit_transform(problem.X).shape == (2000, 12)


@pytest.mark.parametrize("moved", ["feature", "both", "label"])
def test_only_the_unexpected_part_of_a_rise_is_corrected(stated_costs_only, moved):
    rng = np.random.default_rng(0)
    time = np.arange(12_000) // 1200
    late = time == 9
    a = rng.normal(1.0 * late * (moved != "label"))
    if moved == "label":  # the late rows are drawn again, with positives three times as likely
        pool = rng.normal(size=50_000)
        chances = 1 + 2 * expit(1.5 * pool - 2.5)
        a[late] = rng.choice(pool, 1200, p=chances / chances.sum())
    chance = expit(1.5 * a - 2.5 + np.log(3) * late * (moved != "feature"))
    frame = pd.DataFrame({"a": a, "time": time, "y": rng.random(12_000) < chance})
    choice = chosen(posed(frame, time="time"))
    choice = study.choose(choice.comparison, choice.verdict.model)  # "both" leaves little to save
    with warnings.catch_warnings(action="ignore"):  # that the feature has moved
        y, predicted = frame["y"][late], choice.classifier().predict(frame[late])
    assert predicted.mean() == pytest.approx(np.mean(chance[late] >= 1 / 6), abs=0.05)
    assert (choice.classifier().prevalence is None) == (moved == "feature")
    assert "arrive late" in words(choice)
    saved = min(5 * y.mean(), 1 - y.mean()) - cs.total_cost(y, predicted, COSTS) / len(y)
    assert choice.saving == pytest.approx(saved, abs=choice.margin)


@pytest.mark.filterwarnings("ignore::UserWarning")  # that the feature has moved
@pytest.mark.parametrize(("moved", "flagged"), [("label", 0.15), ("feature", 0.3)])
def test_a_budget_holds_after_label_shift_and_not_after_a_feature_moves(
    stated_costs_only, moved, flagged
):
    rng, time = np.random.default_rng(0), np.arange(6000) // 600
    late = time == 9
    if moved == "label":
        y = rng.random(6000) < np.where(late, 0.35, 0.12)
        a = rng.normal(2.0 * y)
    else:
        a = rng.normal(1.0 * late)
        y = rng.random(6000) < expit(1.5 * a - 2.5)
    frame = pd.DataFrame({"a": a, "time": time, "y": y})
    rule = chosen(posed(frame, time="time"), max_flagged=0.15).classifier()
    assert rule.predict(frame[late]).mean() == pytest.approx(flagged, abs=0.04)


def test_a_constant_is_chosen_for_the_latest_share_whatever_explains_it():
    rng, time = np.random.default_rng(0), np.arange(3000) // 300
    a = rng.normal(4.0 * (time == 9))  # a weak feature that moves a long way
    frame = pd.DataFrame({"a": a, "time": time, "y": rng.random(3000) < expit(0.4 * a - 2.3)})
    comparison = chosen(posed(frame, time="time")).comparison
    assert comparison.drift.unexpected < 1
    assert study.choose(comparison).verdict.constant == ("constant", "all positive")


def test_a_period_without_positives_is_judged_at_the_prevalence_in_use():
    rng = np.random.default_rng(0)
    time = np.arange(1000) // 100
    y = (rng.random(1000) < 0.1) & ~np.isin(time, [6, 7])
    frame = pd.DataFrame({"a": rng.normal(size=1000), "time": time, "y": y})
    choice = chosen(posed(frame, time="time", prevalence=0.2))
    assert choice.verdict.choice == ("constant", "all positive")
    np.testing.assert_allclose(choice.comparison.bills()["constant"], [[1, 0.8]] * 5)


@pytest.mark.parametrize("weight", [1 / 50, 10])
def test_the_drift_test_allows_for_weights_that_depend_on_the_label(weight):
    rng, time = np.random.default_rng(0), np.arange(3000) // 300
    frame = pd.DataFrame({"a": rng.normal(size=3000), "time": time, "y": rng.random(3000) < 0.5})
    problem = posed(frame, time="time")

    def alarms(rise):
        for _ in range(100):
            y = rng.random(3000) < np.where(time == 9, 0.1 * rise, 0.1)
            drawn = replace(problem, y=y, weights=np.where(y, weight, 1))
            yield find_drift(drawn, COSTS).prevalence is not None

    assert sum(alarms(1)) <= 4 and sum(alarms(2.5)) >= 95


def test_auto_takes_light_positives_as_evidence():
    rng, y = np.random.default_rng(0), np.arange(1000) < 200
    X, costs = rng.normal(2 * y)[:, None], cs.Costs(fp=1, fn=4000)  # so the best cut is at 1
    ranker = LinearSVC().fit(X, y)
    model = cs.ThresholdingClassifier(ranker, costs=costs, cv="prefit", rule="auto")
    model.fit(X, y, sample_weight=np.where(y, 1, 1000))
    assert model.predict([[0.75], [1.25]]).tolist() == [False, True]


def test_scores_of_exactly_zero_do_not_flatten_the_calibration():
    rng = np.random.default_rng(0)
    chance = expit(2 * rng.normal(size=4000) - 2)
    frame = pd.DataFrame(
        {"score": np.where(chance < 0.05, 0, chance), "y": rng.random(4000) < chance}
    )
    given = posed(frame), FunctionTransformer(), {"votes": GivenScores()}, COSTS
    choice = study.choose(study.compare(*given, methods=["calibrated"]))
    assert choice.threshold == pytest.approx(1 / 6, abs=0.03)


def test_a_survey_keeps_its_weights_and_groups():
    crashes = cs.load_dataset("crashes")
    problem = study.pose(crashes, crashes.pos_label)
    assert problem.share == pytest.approx(np.average(crashes.signs > 0, weights=crashes.weights))
    assert len(set(problem.groups)) == len(set(crashes.groups[crashes.weights > 0]))


def test_half_the_benefit_is_less_profit():
    choice = chosen(posed(claims(1000, 2)[0]), cs.Costs(fp=40, fn=0, tp=-200))
    table = choice.if_costs_are_wrong()
    made = choice.comparison.held_out.outcomes(choice.comparison.flags[1][choice.verdict.choice])
    np.testing.assert_allclose(table["our rule"], 40 * made.fp - made.tp * np.r_[100, 200, 400])


def test_labels_stay_as_they_were_given():
    y = np.arange(200) % 2 == 0
    for negative, positive in ("A", "a"), ("a", "A"), ("0", "1"):
        labels = np.where(y, positive, negative)
        rule = study.judge_scores(labels, y * 1.0, COSTS, pos_label=positive).classifier()
        rows = pd.DataFrame({"score": y + np.arange(200) / 9999})
        with warnings.catch_warnings(action="ignore"):  # the score gives the label away
            assert rule.predict(rows).tolist() == labels.tolist()
            assert clone(rule).fit(rows, labels).predict(rows).tolist() == labels.tolist()


def test_compare_treats_a_learner_as_the_classifiers_do(stated_costs_only):
    frame = claims(300, 2)[0].assign(group=np.arange(300) // 3)
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=GroupKFold(2))
    problem = posed(frame, group="group")
    assert chosen(problem, learners={"search": search}, methods=["Weighting", "auto"]).saving > 0
    with pytest.warns(UserWarning, match='balances the classes.*"Elkan"'):
        chosen(problem, learners={"balanced": LogisticRegression(class_weight="balanced")})


def test_the_mean_is_preferred_unless_another_rule_is_clearly_cheaper(stated_costs_only):
    problem = posed(claims(2000, 3)[0])
    learners = SOFTMAX | {"logistic": LogisticRegression()}
    choice = chosen(problem, learners=learners, methods=["Elkan", "auto"], mean=True)
    scores = choice.comparison.scores
    assert choice.verdict.choice == ("mean", "auto") and "mean of the softmax and" in words(choice)
    np.testing.assert_allclose(
        scores["mean", "auto"], (scores["softmax", "auto"] + scores["logistic", "auto"]) / 2
    )
    alone = [make_pipeline(study.default_encoder(), each) for each in learners.values()]
    expected = [model.fit(problem.X, problem.y).predict_proba(problem.X) for model in alone]
    np.testing.assert_allclose(choice.classifier().predict_proba(problem.X), np.mean(expected, 0))
    learners = SOFTMAX | {"coin": DummyClassifier(strategy="stratified", random_state=0)}
    assert chosen(problem, learners=learners, mean=True).verdict.choice[0] == "softmax"


def test_the_report_puts_a_leak_first_and_says_how_each_column_was_read(tmp_path, capsys):
    frame, rng = claims(180, 1)[0], np.random.default_rng(1)
    frame["reason"] = np.where(frame["y"] & (rng.random(180) < 0.8), "<moved>", None)
    frame["day"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(180) % 40, "D")).astype(
        str
    )
    choice = study.run(
        file=frame,
        target="y",
        positive=True,
        costs={"fp": 1, "fn": 5},
        new_rows=frame,
        at_most=7,
        output=tmp_path / "out.csv",
        report=tmp_path / "report.html",
    )
    printed, page = (
        " ".join(capsys.readouterr().out.split()),
        (tmp_path / "report.html").read_text(),
    )
    assert choice.importances.index[0] == "reason" and "cost per row: reason (" in printed
    assert "7 of the 180 new rows are flagged" in printed
    assert page.index("<th>reason") < page.index("<th>amount") and "<moved>" not in page
    assert "40 categories, such as &#39;2024-01-01" in page
    assert f"Made on {date.today().year}" in page and "logistic regression" in page


def test_a_message_names_the_setting_that_cures_it():
    frame = claims(300, 1)[0].assign(day=[f"{1 + k % 28}/02/2024" for k in range(300)])
    with pytest.raises(ValueError) as error:
        study.run(
            file=frame,
            target="y",
            positive=True,
            costs=COSTS,
            time="day",
            constraints={"budget": 0.1},
        )
    assert re.search("Change constraints.*'max_flagged'", str(error.value))
    assert "Change time or read_options" in str(error.value)


@pytest.mark.parametrize("day", ["2024-03-01", "2024/03/01", "20240301", "01/03/2024"])
def test_a_year_is_followed_by_its_month(day):
    frame = pd.DataFrame({"day": [day] * 2, "y": [0, 1]})
    table = cs.read_table(frame, "y", parse_dates=["day"], dayfirst=True)
    assert table.X["day"][0] == pd.Timestamp(2024, 3, 1)


def test_a_full_disk_leaves_no_short_file(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError):
            study.save_new_csv(pd.DataFrame({"a": range(500)}), tmp_path / "out.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())
