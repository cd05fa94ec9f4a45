extends Node2D
## Destructible ground that is nothing but a QuadTree's values. They are drawn as a picture, collide as outlines, and
## lead a walker to its goal.

const Ground := preload("ground.gd")

const TITLE: String = "Carve"
const KEYS: String = "Left mouse: dig   Right mouse: move the goal   Enter: drop balls   Space: show cells"

const BRUSH_RADIUS := 22.0
const BALL_RADIUS := 8.0
const MOST_BALLS := 120
const WALKER_RADIUS := 9.0
const WALKER_SPEED := 140.0

var walker := Vector2(80, 150)
var goal := Vector2(1120, 600)
## What is left of the walker's way, starting where it is.
var path := PackedVector2Array()
var balls: Array[RigidBody2D] = []
var show_cells := false

var _is_path_stale := true

@onready var ground: Ground = %Ground


func _ready() -> void:
	for step: int in 101:
		var along := step / 100.0
		dig(Vector2(300, 190).lerp(goal, along) + Vector2(-90, 80) * sin(along * TAU))
	drop_balls()


func _physics_process(delta: float) -> void:
	if _is_path_stale:
		_is_path_stale = false
		path = ground.tree.find_path(walker, goal, WALKER_RADIUS)
	if path.size() > 1:
		walker = walker.move_toward(path[1], WALKER_SPEED * delta)
		if walker == path[1]:
			path.remove_at(0)
		path[0] = walker
	queue_redraw()


func _draw() -> void:
	if show_cells:
		draw_multiline(ground.tree.gen_lines(), Color(1, 1, 1, 0.15))
	if path.size() > 1:
		draw_polyline(path, Color.GOLD, 2.0)
	for ball: RigidBody2D in balls:
		draw_circle(ball.position, BALL_RADIUS, Color.WHITE_SMOKE)
	draw_circle(goal, 6.0, Color.TOMATO if path.is_empty() else Color.GOLD)
	draw_circle(walker, WALKER_RADIUS, Color.DEEP_SKY_BLUE)


func _unhandled_input(event: InputEvent) -> void:
	var mouse := make_input_local(event) as InputEventMouse
	if mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		dig(mouse.position)
	elif mouse and mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		goal = mouse.position
		_is_path_stale = true
	elif event.is_action_pressed("ui_select"):
		show_cells = not show_cells
	elif event.is_action_pressed("ui_accept"):
		drop_balls()


func get_statistics() -> String:
	return "%d cells; %s" % [ground.tree.cell_count(), "dig on to the goal" if path.is_empty() else "the way is open"]


func dig(center: Vector2) -> void:
	ground.dig(center, BRUSH_RADIUS)
	_is_path_stale = true


func drop_balls() -> void:
	for column: int in 24:
		var ball := RigidBody2D.new()
		var collider := CollisionShape2D.new()
		var circle := CircleShape2D.new()
		circle.radius = BALL_RADIUS
		collider.shape = circle
		ball.add_child(collider)
		ball.position = Vector2(140 + 44 * column, 110)
		# An outline has no inside, so a fast body must not step over it.
		ball.continuous_cd = RigidBody2D.CCD_MODE_CAST_RAY
		ball.can_sleep = false
		add_child(ball)
		balls.append(ball)
	while balls.size() > MOST_BALLS:
		balls.pop_front().queue_free()
