"""Score a store on labelled questions, and fit its threshold to them."""

from memdb.evaluation.calibration import Calibration, Tradeoff, calibrate, fit
from memdb.evaluation.questions import Question, read_questions
from memdb.evaluation.report import Estimate, Outcome, Report
from memdb.evaluation.run import evaluate

__all__ = [
    "Calibration",
    "Estimate",
    "Outcome",
    "Question",
    "Report",
    "Tradeoff",
    "calibrate",
    "evaluate",
    "fit",
    "read_questions",
]
