"""The suite's problems as CP-SAT models, in the forms that OR-Tools' own examples use.

Each is exact: it leaves out only what cannot be part of a best solution.
"""
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations, permutations
from typing import Any

from ortools.sat.python.cp_model import CpModel, LinearExpr  # type: ignore[import]

from routes import Routes, number_rows


def word_rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.splitlines() if line.strip()]


def numbers(text: str) -> list[int]:
    return [int(word) for word in text.split()]


def matrix(values: list[int], height: int, width: int) -> list[list[int]]:
    return [values[row * width:(row + 1) * width] for row in range(height)]


def read_graph(text: str) -> list[set[int]]:
    """The neighbours of each node of a DIMACS graph, counting from 0."""
    rows = word_rows(text)
    neighbours: list[set[int]] = [set() for _ in range(next(int(row[2]) for row in rows if row[0] == "p"))]
    for a, b in ((int(row[1]) - 1, int(row[2]) - 1) for row in rows if row[0] == "e"):
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def bools(model: CpModel, count: int) -> list[Any]:
    return [model.new_bool_var("") for _ in range(count)]


def minimize_makespan(model: CpModel, ends: list[Any], horizon: int) -> None:
    makespan = model.new_int_var(0, horizon, "")
    model.add_max_equality(makespan, ends)
    model.minimize(makespan)


def routing(model: CpModel, routes: Routes) -> None:
    demand, windows = routes.demand, routes.windows

    def possible(a: int, b: int) -> bool:
        fits = not demand or demand[a] + demand[b] <= routes.capacity
        return fits and (not windows or windows[a][0] + routes.duration(a, b) <= windows[b][1])

    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(len(routes.distance)), 2) if possible(a, b)]
    if routes.vehicles == 1:
        model.add_circuit(arcs)
    else:
        model.add_multiple_circuit(arcs)
        model.add(sum(used for a, _, used in arcs if a == 0) <= routes.vehicles)
    if demand:
        load = [model.new_int_var(amount, routes.capacity, "") for amount in demand]
        for a, b, used in arcs:
            if a and b:
                model.add(load[b] >= load[a] + demand[b]).only_enforce_if(used)
    if windows:
        start = [model.new_int_var(opens, closes, "") for opens, closes in windows]
        for a, b, used in arcs:
            earlier, later = start[a] if a else windows[0][0], start[b] if b else windows[0][1]
            model.add(later >= earlier + routes.duration(a, b)).only_enforce_if(used)
    model.minimize(LinearExpr.weighted_sum([used for _, _, used in arcs], [routes.distance[a][b] for a, b, _ in arcs]))


def job_shop(model: CpModel, text: str) -> list[list[Any]]:
    """Returns the intervals of each job."""
    rows = number_rows(text)[1:]
    horizon = sum(sum(row[1::2]) for row in rows)
    jobs = [[model.new_fixed_size_interval_var(model.new_int_var(0, horizon, ""), length, "") for length in row[1::2]]
            for row in rows]
    on_machine = defaultdict(list)
    for row, job in zip(rows, jobs):
        for machine, step in zip(row[::2], job):
            on_machine[machine].append(step)
        for earlier, later in zip(job, job[1:]):
            model.add(earlier.end_expr() <= later.start_expr())
    for steps in on_machine.values():
        model.add_no_overlap(steps)
    minimize_makespan(model, [job[-1].end_expr() for job in jobs], horizon)
    return jobs


def flow_shop(model: CpModel, text: str) -> None:
    for one, other in combinations(job_shop(model, text), 2):
        is_first = model.new_bool_var("")
        for a, b in zip(one, other):
            model.add(a.end_expr() <= b.start_expr()).only_enforce_if(is_first)
            model.add(b.end_expr() <= a.start_expr()).only_enforce_if(~is_first)


def flexible_job_shop(model: CpModel, text: str) -> None:
    def read_steps(row: list[int]) -> list[dict[int, int]]:
        if not row:
            return []
        end = 2 * row[0] + 1
        return [dict(zip(row[1:end:2], row[2:end:2]))] + read_steps(row[end:])

    jobs = [read_steps(row[1:]) for row in number_rows(text.split("\n", 1)[1])]
    horizon = sum(max(step.values()) for job in jobs for step in job)
    on_machine = defaultdict(list)
    ends = []
    for job in jobs:
        ready = 0
        for step in job:
            start, end = model.new_int_var(0, horizon, ""), model.new_int_var(0, horizon, "")
            length = model.new_int_var(min(step.values()), max(step.values()), "")
            model.new_interval_var(start, length, end, "")
            model.add(start >= ready)
            choices = bools(model, len(step))
            model.add_exactly_one(choices)
            for (machine, time), chosen in zip(step.items(), choices):
                on_machine[machine].append(model.new_optional_fixed_size_interval_var(start, time, chosen, ""))
                model.add(length == time).only_enforce_if(chosen)
            ready = end
        ends.append(ready)
    for steps in on_machine.values():
        model.add_no_overlap(steps)
    minimize_makespan(model, ends, horizon)


def rcpsp(model: CpModel, text: str) -> None:
    _, capacities, *tasks = number_rows(text)
    horizon = sum(task[0] for task in tasks)
    start = [model.new_int_var(0, horizon, "") for _ in tasks]
    intervals = [model.new_fixed_size_interval_var(begin, task[0], "") for begin, task in zip(start, tasks)]
    for begin, task in zip(start, tasks):
        for successor in task[len(capacities) + 2:]:
            model.add(begin + task[0] <= start[successor - 1])
    for resource, capacity in enumerate(capacities):
        model.add_cumulative(intervals, [task[1 + resource] for task in tasks], capacity)
    model.minimize(start[-1])


def setup_tardiness(model: CpModel, text: str) -> None:
    headings = ["Process Times:", "Weights:", "Duedates:", "Setup Times:", "End Problem"]
    lengths, weights, dues, triples = (numbers(text.split(a)[1].split(b)[0]) for a, b in zip(headings, headings[1:]))
    setups = matrix(triples, len(triples) // 3, 3)
    horizon = sum(lengths) + len(lengths) * max(triples[2::3])
    start = [model.new_int_var(0, horizon, "") for _ in lengths]
    model.add_no_overlap([model.new_fixed_size_interval_var(begin, length, "") for begin, length in zip(start, lengths)])
    arcs = [(job + 1, 0, model.new_bool_var("")) for job in range(len(lengths))]
    for a, b, setup in setups:
        follows = model.new_bool_var("")
        arcs.append((a + 1, b + 1, follows))
        model.add(start[b] >= (start[a] + lengths[a] if a >= 0 else 0) + setup).only_enforce_if(follows)
    model.add_circuit(arcs)
    tardiness = [model.new_int_var(0, horizon, "") for _ in lengths]
    for late, begin, length, due in zip(tardiness, start, lengths, dues):
        model.add_max_equality(late, [0, begin + length - due])
    model.minimize(LinearExpr.weighted_sum(tardiness, weights))


def forbid_short_runs(model: CpModel, cells: list[Any], shortest: int) -> None:
    """A run that touches either end may be of any length."""
    for length in range(1, shortest):
        for first in range(1, len(cells) - length):
            model.add_bool_or([cells[first - 1], cells[first + length]] + [~cell for cell in cells[first:first + length]])


def roster(model: CpModel, text: str) -> None:
    def section(name: str) -> list[list[str]]:
        body = text.split("SECTION_" + name)[1].split("SECTION_")[0]
        return [line.strip().split(",") for line in body.splitlines() if line.strip() and line[0] != "#"]

    days = int(section("HORIZON")[0][0])
    shifts = section("SHIFTS")
    on = {row[0]: {shift[0]: bools(model, days) for shift in shifts} for row in section("STAFF")}
    works = {person: bools(model, days) for person in on}
    for person, quotas, *terms in section("STAFF"):
        most_minutes, least_minutes, longest_run, shortest_run, shortest_rest, most_weekends = map(int, terms)
        mine, busy = on[person], works[person]
        for day in range(days):
            model.add_exactly_one([~busy[day]] + [row[day] for row in mine.values()])
        for name, _, banned in shifts:
            for day in range(days - 1 if banned else 0):
                model.add_at_most_one([mine[name][day]] + [mine[other][day + 1] for other in banned.split("|")])
        for name, most in (quota.split("=") for quota in quotas.split("|")):
            model.add(sum(mine[name]) <= int(most))
        model.add_linear_constraint(sum(int(minutes) * sum(mine[name]) for name, minutes, _ in shifts), least_minutes, most_minutes)
        for first in range(days - longest_run):
            model.add_bool_or([~cell for cell in busy[first:first + longest_run + 1]])
        forbid_short_runs(model, busy, shortest_run)
        forbid_short_runs(model, [~cell for cell in busy], shortest_rest)
        weekends = bools(model, days // 7)
        for week, worked in enumerate(weekends):
            model.add_max_equality(worked, busy[7 * week + 5:7 * week + 7])
        model.add(sum(weekends) <= most_weekends)
    for person, *days_off in section("DAYS_OFF"):
        model.add_bool_and([~works[person][int(day)] for day in days_off])
    costs = [int(weight) * (1 - on[person][name][int(day)]) for person, day, name, weight in section("SHIFT_ON_REQUESTS")]
    costs += [int(weight) * on[person][name][int(day)] for person, day, name, weight in section("SHIFT_OFF_REQUESTS")]
    for date, name, need, under, over in section("COVER"):
        short, spare = model.new_int_var(0, int(need), ""), model.new_int_var(0, len(on), "")
        have = sum(mine[name][int(date)] for mine in on.values())
        model.add_max_equality(short, [0, int(need) - have])
        model.add(have + short - spare == int(need))
        costs.append(int(under) * short + int(over) * spare)
    model.minimize(sum(costs))


def course_timetable(model: CpModel, text: str) -> None:
    headings = ["COURSES:", "ROOMS:", "CURRICULA:", "UNAVAILABILITY_CONSTRAINTS:", "END."]
    courses, rooms, curricula, closed = (word_rows(text.split(a)[1].split(b)[0]) for a, b in zip(headings, headings[1:]))
    days, per_day = (int(row[1]) for row in word_rows(text)[3:5])
    periods = days * per_day
    meets = {course[0]: bools(model, periods) for course in courses}
    held = {name: [bools(model, periods) for _ in rooms] for name in meets}
    taught_by = defaultdict(list)
    costs = []
    for name, teacher, lectures, spread, students in courses:
        taught_by[teacher].append(name)
        model.add(sum(meets[name]) == int(lectures))
        for period in range(periods):
            model.add_exactly_one([~meets[name][period]] + [row[period] for row in held[name]])
        uses, taught = bools(model, len(rooms)), bools(model, days)
        for (_, seats), row, used in zip(rooms, held[name], uses):
            model.add_max_equality(used, row)
            costs.append(max(0, int(students) - int(seats)) * sum(row))
        for day in range(days):
            model.add_max_equality(taught[day], meets[name][day * per_day:(day + 1) * per_day])
        missing_days = model.new_int_var(0, int(spread), "")
        model.add_max_equality(missing_days, [0, int(spread) - sum(taught)])
        model.add_bool_or(uses)
        costs.append(5 * missing_days + sum(uses) - 1)
    for period in range(periods):
        model.add(sum(row[period] for row in meets.values()) <= len(rooms))
        for room in range(len(rooms)):
            model.add_at_most_one(rows[room][period] for rows in held.values())
        for group in taught_by.values():
            model.add_at_most_one(meets[name][period] for name in group)
    model.add_bool_and([~meets[name][int(day) * per_day + int(slot)] for name, day, slot in closed])
    for _, _, *group in curricula:
        busy, alone = bools(model, periods), bools(model, periods)
        for period in range(periods):
            model.add_exactly_one([~busy[period]] + [meets[name][period] for name in group])
            beside = [busy[other] for other in (period - 1, period + 1) if other // per_day == period // per_day]
            model.add_min_equality(alone[period], [busy[period]] + [1 - other for other in beside])
        costs.append(2 * sum(alone))
    model.minimize(sum(costs))


def generalised_assignment(model: CpModel, text: str) -> None:
    agents, jobs, *values = numbers(text)
    costs, efforts = matrix(values, agents, jobs), matrix(values[agents * jobs:], agents, jobs)
    does = [bools(model, jobs) for _ in range(agents)]
    for column in zip(*does):
        model.add_exactly_one(column)
    for row, effort, capacity in zip(does, efforts, values[2 * agents * jobs:]):
        model.add(LinearExpr.weighted_sum(row, effort) <= capacity)
    model.minimize(sum(map(LinearExpr.weighted_sum, does, costs)))


def set_cover(model: CpModel, text: str) -> None:
    elements, sets, *values = numbers(text)
    chosen = bools(model, sets)
    records = iter(values[sets:])
    for _ in range(elements):
        model.add_bool_or([chosen[next(records) - 1] for _ in range(next(records))])
    model.minimize(LinearExpr.weighted_sum(chosen, values[:sets]))


def quadratic_assignment(model: CpModel, text: str) -> None:
    """A cost for each facility keeps the model cubic; an element for each pair would expand to n ** 4 / 2 entries."""
    n, *values = numbers(text)
    flow, distance = matrix(values, n, n), matrix(values[n * n:], n, n)
    at = [bools(model, n) for _ in range(n)]
    for line in at + [list(column) for column in zip(*at)]:
        model.add_exactly_one(line)
    away = [[model.new_int_var(0, max(row), "") for _ in range(n)] for row in distance]  # from a site to a facility
    costs = [model.new_int_var(0, sum(row) * max(max(line) for line in distance), "") for row in flow]
    for site in range(n):
        for facility in range(n):
            model.add(away[site][facility] == LinearExpr.weighted_sum(at[facility], distance[site]))
            model.add(costs[facility] == LinearExpr.weighted_sum(away[site], flow[facility])).only_enforce_if(at[facility][site])
    model.minimize(sum(costs))


def fewest_classes(model: CpModel, greedy: list[int]) -> tuple[list[list[Any]], list[Any]]:
    """Puts each item in one class, with a greedy solution as the hint and the limit on classes.

    Returns whether each item is in each class, and whether each class is used.
    """
    used = bools(model, max(greedy) + 1)
    member = [bools(model, len(used)) for _ in greedy]
    for row, hinted in zip(member, greedy):
        model.add_exactly_one(row)
        for index, cell in enumerate(row):
            model.add_hint(cell, index == hinted)
    for cell in used:
        model.add_hint(cell, True)
    for earlier, later in zip(used, used[1:]):
        model.add_implication(later, earlier)
    model.minimize(sum(used))
    return member, used


def graph_colouring(model: CpModel, text: str) -> None:
    """Starts from Brélaz's DSATUR, and covers the edges with cliques, each of which takes a colour at most once."""
    neighbours = read_graph(text)
    nodes = range(len(neighbours))
    greedy = [0] * len(nodes)
    seen: dict[int, set[int]] = {node: set() for node in nodes}
    while seen:
        node = max(seen, key=lambda each: (len(seen[each]), len(neighbours[each])))
        greedy[node] = min(set(nodes) - seen.pop(node))
        for other in neighbours[node] & seen.keys():
            seen[other].add(greedy[node])
    member, used = fewest_classes(model, greedy)
    uncovered = [set(others) for others in neighbours]
    for node in nodes:
        while uncovered[node]:
            clique, candidates = {node}, set(neighbours[node])
            while candidates:
                chosen = max(candidates, key=lambda each: len(uncovered[each] & clique))
                clique.add(chosen)
                candidates &= neighbours[chosen]
            for other in clique:
                uncovered[other] -= clique
            for colour, is_used in enumerate(used):
                model.add_at_most_one([~is_used] + [member[other][colour] for other in clique])


def bin_packing(model: CpModel, text: str) -> None:
    """Starts from first fit decreasing."""
    words = text.split()
    capacity = int(words[2])
    sizes = sorted(map(int, words[5:5 + int(words[3])]), reverse=True)
    room = [capacity] * len(sizes)
    greedy = []
    for size in sizes:
        greedy.append(next(index for index, left in enumerate(room) if left >= size))
        room[greedy[-1]] -= size
    member, used = fewest_classes(model, greedy)
    for column, is_used in zip(zip(*member), used):
        model.add(LinearExpr.weighted_sum(column, sizes) <= capacity * is_used)


def clique(model: CpModel, text: str) -> None:
    neighbours = read_graph(text)
    member = bools(model, len(neighbours))
    for a, b in combinations(range(len(member)), 2):
        if b not in neighbours[a]:
            model.add_bool_or(~member[a], ~member[b])
    model.maximize(sum(member))


# Each is named as its spec is.
MODELS: list[Callable[[CpModel, str], object]] = [
    job_shop, flow_shop, flexible_job_shop, rcpsp, setup_tardiness, roster, course_timetable, generalised_assignment,
    set_cover, quadratic_assignment, graph_colouring, bin_packing, clique]
