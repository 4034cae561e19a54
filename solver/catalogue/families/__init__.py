"""The definitions, family by family, in the order in which menus and the gallery show them."""

from .blocks import BOXES, CHAMFERED, HOLLOW, WEDGES
from .buildings import BUILDINGS
from .faceted import GEMS, PRISMS, PYRAMIDS
from .profiles import PROFILES, ROUNDED
from .turned import BENT, ROUND, TURNED, VESSELS

PLANAR = BOXES + WEDGES + PYRAMIDS + PRISMS + GEMS + CHAMFERED + BUILDINGS + PROFILES + HOLLOW
CURVED = ROUND + TURNED + VESSELS + ROUNDED + BENT
TEMPLATES = PLANAR + CURVED
