extends Node2D
## 20,000 moving balls in one SpatialIndex2D, with a probe under the mouse and a shot that pierces them.

const TITLE := "Balls"
const KEYS := "Mouse: probe   |   Left click: piercing shot   |   Wheel: probe size   |   C: the index's cells"

const COUNT := 20_000
const ARENA := Rect2(0, 40, 1280, 680)
const MUZZLE := Vector2(640, 710)
## How much ball a shot can pass through, in pixels.
const SHOT_ENERGY := 110.0

var index := SpatialIndex2D.new()
var probe := ARENA.get_center()
var probe_radius := 60.0
var pierced: Array[RayHit2D] = []
var shows_cells := false

var _centers := PackedVector2Array()
var _velocities := PackedVector2Array()
var _radii := PackedFloat32Array()
var _probed := PackedInt64Array()
var _shot_end := MUZZLE
var _shot_glow := 0.0
var _index_usec := 0

@onready var _discs: MultiMesh = ($Discs as MultiMeshInstance2D).multimesh
@onready var _disc_texture: Texture2D = ($Discs as MultiMeshInstance2D).texture


func _ready() -> void:
	_discs.instance_count = COUNT
	for id: int in COUNT:
		_centers.append(ARENA.position + ARENA.size * Vector2(randf(), randf()))
		_velocities.append(Vector2.from_angle(randf() * TAU) * randf_range(5.0, 30.0))
		_radii.append(randf_range(1.0, 2.4))
		_discs.set_instance_color(id, Color.from_hsv(randf_range(0.52, 0.64), 0.6, randf_range(0.5, 0.85)))
	index.set_balls(_centers, _radii)
	shoot(Vector2(900, 200))


func _process(delta: float) -> void:
	for id: int in COUNT:
		var center := _centers[id] + _velocities[id] * delta
		if not ARENA.has_point(center):
			_velocities[id] = center.direction_to(ARENA.get_center()).rotated(randf() - 0.5) * _velocities[id].length()
		_centers[id] = center
		_discs.set_instance_transform_2d(id, Transform2D(Vector2(_radii[id], 0), Vector2(0, _radii[id]), center))

	var start := Time.get_ticks_usec()
	index.move_all(_centers)
	_probed = index.query_ball(probe, probe_radius)
	_index_usec = Time.get_ticks_usec() - start

	_shot_glow = move_toward(_shot_glow, 0.25, delta)
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		probe = (make_input_local(event) as InputEventMouse).position
	if event is InputEventMouseButton and event.is_pressed():
		match (event as InputEventMouseButton).button_index:
			MOUSE_BUTTON_LEFT:
				shoot(probe)
			MOUSE_BUTTON_WHEEL_UP:
				probe_radius = minf(probe_radius * 1.1, 150.0)
			MOUSE_BUTTON_WHEEL_DOWN:
				probe_radius = maxf(probe_radius / 1.1, 5.0)
	elif event is InputEventKey and event.is_pressed() and (event as InputEventKey).keycode == KEY_C:
		shows_cells = not shows_cells


## The shot loses energy in each ball that it passes through, and stops when it has none left.
func shoot(target: Vector2) -> void:
	var direction := MUZZLE.direction_to(target) if target != MUZZLE else Vector2.UP
	var energy := SHOT_ENERGY
	pierced.clear()
	_shot_end = MUZZLE + direction * 2000.0
	_shot_glow = 1.0
	for hit: RayHit2D in index.iter_ray(MUZZLE, direction):
		pierced.append(hit)
		_velocities[hit.id] -= hit.normal * 40.0
		_discs.set_instance_color(hit.id, Color.ORANGE)
		energy -= hit.exit_distance - hit.distance
		if energy <= 0.0:
			_shot_end = hit.position
			break


func get_statistics() -> String:
	var figures: Array = [index.size(), _index_usec / 1000.0, _probed.size(), pierced.size()]
	return "%d balls moved and probed in %.2f ms   |   %d under the probe   |   %d pierced" % figures


func _draw() -> void:
	if shows_cells:
		draw_multiline(index.gen_lines(), Color(1, 1, 1, 0.3))
	for id: int in _probed:
		draw_texture_rect(_disc_texture, index.get_box(id), false, Color.SPRING_GREEN)
	draw_arc(probe, probe_radius, 0.0, TAU, 64, Color.SPRING_GREEN, 1.0, true)
	draw_line(MUZZLE, _shot_end, Color(Color.ORANGE, _shot_glow), 2.0, true)
	draw_circle(MUZZLE, 7.0, Color.ORANGE)
