"""An army for Battle. Fight it with: python main.py play battle --opponent FILE

`act` is called for each legion in each turn. It returns a direction from 0 to 5, or 6 to stay.
"""

PLACES = ["E", "NE", "NW", "W", "SW", "SE", "here"]  # by action

# What each thing about a step is worth. api.sensor_names("battle") lists all that can be sensed.
WORTH = {
    "it routs an enemy": 10,
    "it takes a city": 5,
    "it slays a warband": 2,
    "it leads to the nearest city to take": 1,
    "it is not allowed": -100,
}


def act(observation: list[float], info: dict) -> int:
    sees = dict(zip(info["sensors"], observation, strict=True))

    def worth(place: str) -> float:
        return sum(value * sees[f"{thing}: {place}"] for thing, value in WORTH.items())

    return PLACES.index(max(PLACES, key=worth))
