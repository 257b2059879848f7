"""An immutable Experiment goes through evaluate() and becomes a Report, which views draw."""
