"""Tables that need advice."""

import pandas as pd

WINES = pd.DataFrame(
    {
        "Id": range(1, 41),
        "alcohol": [11 + n * 7 % 13 / 10 for n in range(40)],
        "ash": [2 + n * 5 % 11 / 10 for n in range(40)],
        "Remarks": [f"a {('dull', 'fine')[n // 20]} one from cask {n}" for n in range(40)],
        "Class": ["red"] * 20 + ["white"] * 20,
    }
)
POLISH = "Długość;Szerokość;Miasto\n" + "1,4;0,2;Łódź\n4,5;1,5;Gdańsk\n1,5;0,3;Łódź\n" * 3
