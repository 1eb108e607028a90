"""An M/M/1 queue in plain SimPy, keeping only the sum of the times in the system. Prints seconds and their mean."""
import random
import sys
import time

import simpy

customers, arrival_rate, service_rate = int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
spent = 0.0


def customer(env, server):
    global spent
    arrived = env.now
    with server.request() as turn:
        yield turn
        yield env.timeout(random.expovariate(service_rate))
    spent += env.now - arrived


def source(env, server):
    for _ in range(customers):
        env.process(customer(env, server))
        yield env.timeout(random.expovariate(arrival_rate))


random.seed(0)
begun = time.perf_counter()
env = simpy.Environment()
env.process(source(env, simpy.Resource(env)))
env.run()
print(time.perf_counter() - begun, spent / customers)
