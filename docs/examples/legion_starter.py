"""A team for Legion II. Try it with: python main.py watch docs/examples/legion_starter.py

`act` is called for each legion in each turn. It returns a direction from 0 to 5, or 6 to stay.
"""

DIRECTIONS = ["E", "NE", "NW", "W", "SW", "SE"]
STAY = 6


def act(observation: list[float], info: dict) -> int:
    sees = dict(zip(info["sensors"], observation, strict=True))

    # A legion in a city keeps the warbands out of it.
    if sees["cities: here"]:
        return STAY

    # A legion slays a warband by stepping on it.
    for action, side in enumerate(DIRECTIONS):
        if sees[f"warbands: next {side}"]:
            return action

    # A "far" sensor reads more, the nearer and the more numerous things are in its direction.
    def appeal(side: str) -> float:
        is_open_city = sees[f"cities: next {side}"] and not sees[f"legions: next {side}"]
        return 10 * is_open_city + sees[f"cities: far {side}"] - sees[f"legions: far {side}"]

    return DIRECTIONS.index(max(DIRECTIONS, key=appeal))
