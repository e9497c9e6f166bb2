"""The ROS 2 side of the tests that run against a real bridge. servers.ts is its twin for the stand-in."""

import subprocess
import sys
import time

import rclpy
from example_interfaces.action import Fibonacci
from example_interfaces.srv import AddTwoInts, Trigger
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Float64, Int64, String, UInt8MultiArray

STEP = 0.2

rclpy.init()
mortal_only = "mortal" in sys.argv
node = rclpy.create_node("mortal" if mortal_only else "servers", namespace="/tickwood_test")
group = ReentrantCallbackGroup()
events = node.create_publisher(String, "events", 100)


def fibonacci(name, accept=0.0, stop=0.0, aborts_at=None, rejects=False, refuses=False, quiet=False, preempts=False):
    newest = [None]

    def on_goal(_):
        time.sleep(accept)
        return GoalResponse.REJECT if rejects else GoalResponse.ACCEPT

    def execute(goal):
        newest[0] = goal
        order = goal.request.order
        sequence = [0, 1]
        events.publish(String(data=f"start {order}"))

        def end(word, finish):
            events.publish(String(data=f"{word} {order}"))
            finish()
            return Fibonacci.Result(sequence=sequence)

        for step in range(1, order + 1):
            time.sleep(STEP)
            if goal.is_cancel_requested:
                time.sleep(stop)
                return end("canceled", goal.canceled)
            if step == aborts_at or (preempts and newest[0] is not goal):
                return end("aborted", goal.abort)
            if step < order:
                sequence.append((sequence[-1] + sequence[-2]) % 2**31)
                if not quiet:
                    goal.publish_feedback(Fibonacci.Feedback(sequence=sequence))
        return end("succeeded", goal.succeed)

    on_cancel = lambda _: CancelResponse.REJECT if refuses else CancelResponse.ACCEPT
    ActionServer(node, Fibonacci, name, execute, callback_group=group, goal_callback=on_goal, cancel_callback=on_cancel)


def adder(name, takes):
    def add(request, response):
        time.sleep(takes)
        response.sum = request.a + request.b
        return response

    node.create_service(AddTwoInts, name, add, callback_group=group)


def echo(kind, name):
    publisher = node.create_publisher(kind, f"{name}_out", 10)
    node.create_subscription(kind, f"{name}_in", publisher.publish, 10)


mortal = None


def kill(_=None, response=None):
    if mortal is not None:
        mortal.kill()
        mortal.wait()
    return response and Trigger.Response(success=True)


def restart(_=None, response=None):
    global mortal
    kill()
    mortal = subprocess.Popen([sys.executable, __file__, "mortal"])
    return response and Trigger.Response(success=True)


if mortal_only:
    fibonacci("mortal", quiet=True)
else:
    fibonacci("plain")
    fibonacci("aborts", aborts_at=2)
    fibonacci("rejects", rejects=True)
    fibonacci("stubborn", refuses=True)
    fibonacci("slow", accept=0.5, stop=0.3)
    fibonacci("quiet", quiet=True)
    fibonacci("preempts", preempts=True)
    adder("add", 0)
    adder("slow_add", 2)
    for kind, name in [(String, "text"), (Int64, "int64"), (Float64, "float"), (UInt8MultiArray, "bytes")]:
        echo(kind, name)
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_publisher(String, "mode", latched).publish(String(data="docked"))
    node.create_service(Trigger, "kill", kill)
    node.create_service(Trigger, "restart", restart)

try:
    rclpy.spin(node, MultiThreadedExecutor(16))
finally:
    kill()
