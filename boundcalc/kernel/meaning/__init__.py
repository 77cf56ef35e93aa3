"""What expectations, vectors and named sets mean, in terms of sequences and sums."""

from .kinds import Kinds as Kinds
from .kinds import Meaningless as Meaningless
from .lowering import Lowered as Lowered
from .lowering import lower as lower
