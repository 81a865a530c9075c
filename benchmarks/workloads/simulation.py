"""Programs that step a small or a large state through time."""

from __future__ import annotations

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks.workloads.workload import Weights, Workload, normal

Pair = tuple[jax.Array, jax.Array]
_GRAVITY = 9.81


def kalman(rng: np.random.Generator, steps: int = 1000) -> Workload:
    """Tracks a position and a velocity in space, from noisy positions."""

    def track(
        _: Weights, a: jax.Array, h: jax.Array, q: jax.Array, r: jax.Array, observed: jax.Array
    ) -> Pair:
        def step(belief: Pair, z: jax.Array) -> tuple[Pair, jax.Array]:
            x, p = a @ belief[0], a @ belief[1] @ a.T + q
            gain = jnp.linalg.solve(h @ p @ h.T + r, h @ p).T
            x = x + gain @ (z - h @ x)
            return (x, (jnp.eye(6) - gain @ h) @ p), x

        belief, means = jax.lax.scan(step, (jnp.zeros(6), jnp.eye(6)), observed)
        return means, belief[1]

    transition = np.eye(6) + 0.1 * np.eye(6, k=3)
    observed = rng.standard_normal((steps, 3)).cumsum(axis=0)
    noise = 0.5 * np.eye(3) + 0.1
    return Workload(track, None, [transition, np.eye(3, 6), 0.01 * np.eye(6), noise, observed])


def _cart_pole(state: jax.Array, force: jax.Array) -> jax.Array:
    """The state's rate of change. At an angle of zero the pole hangs down."""
    cart, pole, length = 1.0, 0.1, 0.5
    _, angle, speed, spin = state
    sin, cos = jnp.sin(angle), jnp.cos(angle)
    push = (force + pole * sin * (length * spin**2 + _GRAVITY * cos)) / (cart + pole * sin**2)
    return jnp.array([speed, spin, push, -(push * cos + _GRAVITY * sin) / length])


def rollout_grad(rng: np.random.Generator) -> Workload:
    """The cost of 200 Runge-Kutta steps of a cart and pole, and its gradient in the forces."""
    dt = 0.02

    def step(state: jax.Array, force: jax.Array) -> Pair:
        k1 = _cart_pole(state, force)
        k2 = _cart_pole(state + dt / 2 * k1, force)
        k3 = _cart_pole(state + dt / 2 * k2, force)
        k4 = _cart_pole(state + dt * k3, force)
        state = state + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        return state, 1 + jnp.cos(state[1]) + 0.1 * state @ state + 0.01 * force**2

    def cost(_: Weights, forces: jax.Array, start: jax.Array) -> jax.Array:
        return jax.lax.scan(step, start, forces)[1].sum()

    start = np.array([0, 0.5, 0, 0], np.float32)
    return Workload(jax.value_and_grad(cost, argnums=1), None, [normal(rng, 200), start])


def _rotation(axis: jax.Array, angle: jax.Array) -> jax.Array:
    skew = jnp.cross(jnp.eye(3), axis)
    return jnp.eye(3) + jnp.sin(angle) * skew + (1 - jnp.cos(angle)) * skew @ skew


def _inverse_dynamics(links: Weights, q: jax.Array, qd: jax.Array, qdd: jax.Array) -> jax.Array:
    """The torques of a chain of revolute joints, by the recursive Newton-Euler algorithm."""

    def at(point: jax.Array) -> jax.Array:
        return accel + jnp.cross(alpha, point) + jnp.cross(omega, jnp.cross(omega, point))

    omega, alpha, accel = jnp.zeros(3), jnp.zeros(3), jnp.array([0, 0, _GRAVITY])
    loads = []
    for i, link in enumerate(links):
        axis, inertia, rotation = link["axis"], link["inertia"], _rotation(link["axis"], q[i])
        accel = rotation.T @ at(link["offset"])
        omega = rotation.T @ omega + axis * qd[i]
        alpha = rotation.T @ alpha + jnp.cross(omega, axis * qd[i]) + axis * qdd[i]
        force = link["mass"] * at(link["centre"])
        moment = inertia @ alpha + jnp.cross(omega, inertia @ omega)
        loads.append((link, rotation, force, moment + jnp.cross(link["centre"], force)))

    torques = []
    child_force = child_moment = jnp.zeros(3)
    for link, rotation, force, moment in reversed(loads):
        torques.append((moment + child_moment) @ link["axis"])
        child_force = rotation @ (force + child_force)
        child_moment = rotation @ (moment + child_moment) + jnp.cross(link["offset"], child_force)
    return jnp.stack(torques[::-1])


def rigid_body(rng: np.random.Generator) -> Workload:
    """100 steps of the forward dynamics of an arm with seven joints."""
    joints, dt = 7, 0.002

    def simulate(links: Weights, q: jax.Array, qd: jax.Array, torques: jax.Array) -> jax.Array:
        def step(state: Pair, torque: jax.Array) -> tuple[Pair, jax.Array]:
            q, qd = state
            rest = jnp.zeros(joints)
            bias = _inverse_dynamics(links, q, qd, rest)
            mass = jax.jacfwd(lambda qdd: _inverse_dynamics(links, q, rest, qdd))(rest)
            qdd = jax.scipy.linalg.cho_solve(jax.scipy.linalg.cho_factor(mass), torque - bias)
            qd = qd + dt * qdd
            return (q + dt * qd, qd), q

        return jax.lax.scan(step, (q, qd), torques)[1]

    def link(index: int) -> Weights:
        return {
            "axis": np.eye(3, dtype=np.float32)[2 - index % 2],
            "offset": normal(rng, 3, scale=0.2),
            "centre": normal(rng, 3, scale=0.05),
            "mass": np.float32(4 - 0.5 * index),
            "inertia": np.diag(0.05 * np.exp(normal(rng, 3, scale=0.3))),
        }

    inputs = [normal(rng, joints), normal(rng, joints), normal(rng, 100, joints)]
    return Workload(simulate, [link(index) for index in range(joints)], inputs)


def nbody(rng: np.random.Generator) -> Workload:
    """Ten steps of 1,024 bodies under softened gravity."""
    bodies, dt = 1024, 0.01

    def simulate(_: Weights, x: jax.Array, v: jax.Array, masses: jax.Array) -> Pair:
        def step(_: int, state: Pair) -> Pair:
            x, v = state
            offsets = x[None, :, :] - x[:, None, :]
            squared = jnp.sum(offsets**2, axis=-1) + 0.01
            pull = masses / (squared * jnp.sqrt(squared))
            v = v + dt * jnp.sum(offsets * pull[:, :, None], axis=1)
            return x + dt * v, v

        final: Pair = jax.lax.fori_loop(0, 10, step, (x, v))
        return final

    masses = rng.random(bodies, dtype=np.float32) / bodies
    return Workload(simulate, None, [normal(rng, bodies, 3), normal(rng, bodies, 3), masses])


def stencil(rng: np.random.Generator) -> Workload:
    """100 steps of the heat equation on a 512x512 grid with a fixed boundary."""

    def step(_: int, u: jax.Array) -> jax.Array:
        centre = u[1:-1, 1:-1]
        laplacian = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * centre
        return u.at[1:-1, 1:-1].set(centre + 0.2 * laplacian)

    return Workload(lambda _, u: jax.lax.fori_loop(0, 100, step, u), None, [normal(rng, 512, 512)])
