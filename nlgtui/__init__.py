"""Explore data-to-text generation. The Python API is in docs/python.md."""

from nlgtui.core.errors import InputError, ModelError, NlgtuiError
from nlgtui.core.system import Settings
from nlgtui.pipeline import generate, plans
from nlgtui.readers.files import read
from nlgtui.readers.inputs import ReadOptions

__all__ = ["InputError", "ModelError", "NlgtuiError", "ReadOptions", "Settings", "generate", "plans", "read"]
