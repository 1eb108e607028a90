"""The large yardstick models for Mesa 3, by the rules of yardstick.c.

python mesa_models.py CASE RUNS   prints: median_ms mean_outcome
"""

import statistics
import sys
import time

import numpy as np
from mesa import Model
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent


class Household(CellAgent):
    def step(self, radius, wanted):
        neighbours = self.cell.get_neighborhood(radius).agents
        self.happy = sum(other.group == self.group for other in neighbours) >= wanted
        if not self.happy:
            self.cell = self.model.grid.select_random_empty_cell()


def schelling(model, side, count, radius, wanted):
    model.grid = OrthogonalMooreGrid((side, side), capacity=1, random=model.random)
    for i, cell in enumerate(model.random.sample(model.grid.all_cells.cells, count)):
        household = Household(model)
        household.cell, household.group = cell, i % 2
    for _ in range(20):
        model.agents.shuffle_do("step", radius, wanted)
    return statistics.fmean(model.agents.get("happy"))


class Bird(ContinuousSpaceAgent):
    def step(self, sight):
        seen, distances = self.get_neighbors_in_radius(sight)
        if seen:
            offsets = self.space.calculate_difference_vector(self.position, seen)
            pull = 0.03 * offsets.sum(axis=0) - 0.015 * offsets[distances < 1].sum(axis=0)
            matching = 0.05 * np.sum([other.velocity for other in seen], axis=0)
            self.velocity += (pull + matching) / len(seen)
        self.velocity /= np.linalg.norm(self.velocity)
        self.position = self.position + self.velocity


def flocking(model, side, count, sight):
    sky = ContinuousSpace([[0, side], [0, side]], torus=True, random=model.random, n_agents=count)
    for _ in range(count):
        bird = Bird(sky, model)
        bird.position, bird.velocity = model.rng.uniform(0, side, 2), model.rng.uniform(-1, 1, 2)
    for _ in range(100):
        model.agents.shuffle_do("step", sight)
    return np.linalg.norm(np.mean(model.agents.get("velocity"), axis=0))


class Animal(CellAgent):
    def __init__(self, model, cell, energy):
        super().__init__(model)
        self.cell, self.energy = cell, energy

    def step(self, fertility):
        self.cell = self.cell.neighborhood.select_random_cell()
        self.energy += self.eat() - 1
        if self.energy < 0:
            self.remove()
        elif self.random.random() < fertility:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)


class Sheep(Animal):
    def eat(self):
        if self.model.grass[self.cell.coordinate] < self.model.regrowth:
            return 0
        self.model.grass[self.cell.coordinate] = 0
        return 5


class Wolf(Animal):
    def eat(self):
        prey = [other for other in self.cell.agents if isinstance(other, Sheep)]
        if not prey:
            return 0
        self.random.choice(prey).remove()
        return 13


def wolf_sheep(model, side, sheep, wolves, regrowth, lamb, cub):
    shape = (side, side)
    field = OrthogonalMooreGrid(shape, torus=True, random=model.random)
    model.regrowth = regrowth
    model.grass = np.where(model.rng.random(shape) < 0.5, regrowth, model.rng.integers(0, regrowth, shape))
    for kind, count, most in ((Sheep, sheep, 10), (Wolf, wolves, 26)):
        for _ in range(count):
            kind(model, field.all_cells.select_random_cell(), model.random.randint(1, most))
    counts = []
    for _ in range(100):
        model.agents_by_type[Sheep].shuffle_do("step", lamb)
        model.agents_by_type[Wolf].shuffle_do("step", cub)
        model.grass += model.grass < regrowth
        counts.append(len(model.agents_by_type[Sheep]))
    return statistics.fmean(counts)


CASES = {
    "schelling-large": lambda model: schelling(model, 100, 8000, 2, 8),
    "flocking-large": lambda model: flocking(model, 150, 400, 15),
    "wolf-sheep-large": lambda model: wolf_sheep(model, 100, 1000, 500, 10, 0.4, 0.2),
}

times, outcomes = [], []
for seed in range(int(sys.argv[2])):
    begun = time.perf_counter()
    outcomes.append(CASES[sys.argv[1]](Model(seed=seed)))
    times.append(1000 * (time.perf_counter() - begun))
print(statistics.median(times), statistics.fmean(outcomes))
