"""From a table to a decision rule that is compared, stated and handed over (chapter 13)."""

from mlrefined_cs.study.choice import choose
from mlrefined_cs.study.comparison import compare
from mlrefined_cs.study.defaults import default_encoder, default_learners
from mlrefined_cs.study.folds import outer_folds, tuning_folds
from mlrefined_cs.study.given_scores import judge_scores
from mlrefined_cs.study.new_rows import decide, decide_file
from mlrefined_cs.study.problem import pose
from mlrefined_cs.study.saving import save_new_csv
from mlrefined_cs.study.template import run
from mlrefined_cs.threads import use_one_thread_in_a_notebook

__all__ = [
    "run",
    "pose",
    "compare",
    "choose",
    "judge_scores",
    "decide",
    "decide_file",
    "save_new_csv",
    "default_encoder",
    "default_learners",
    "outer_folds",
    "tuning_folds",
]

use_one_thread_in_a_notebook()  # a comparison is dozens of small fits
