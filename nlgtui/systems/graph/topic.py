"""What a graph is about, judged from its shape alone."""

from collections import defaultdict

from nlgtui.systems.graph.walks import Shape


def nearest_first(shape: Shape, topic: int | None = None) -> dict[int, int]:
    """Every node with its distance from the topic, breadth first; each further part follows from its own topic.

    The topic is the node that nothing points at and that has the most facts of its own.

    >>> nearest_first(((0, 1), (2, 0), (2, 3)))
    {2: 0, 0: 1, 3: 1, 1: 2}
    """
    neighbours: dict[int, list[int]] = defaultdict(list)
    facts: dict[int, int] = defaultdict(int)
    pointed_at = {value for subject, value in shape if subject != value}
    for subject, value in shape:
        neighbours[subject].append(value)
        neighbours[value].append(subject)
        facts[subject] += 1
    most = max(facts.values())
    distances: dict[int, int] = {}
    # An entity with many facts stays the topic even if a small one points at it.
    for start in sorted(
        neighbours, key=lambda n: (n != topic, n in pointed_at and not facts[n] == most > 5, -facts[n])
    ):
        if start not in distances:
            distances[start] = 0
            queue = [start]
            for node in queue:
                for neighbour in neighbours[node]:
                    if neighbour not in distances:
                        distances[neighbour] = distances[node] + 1
                        queue.append(neighbour)
    return distances
