extends Node3D
## Swaying targets that a SpatialIndex3D follows. A shot loses energy in each ball, by how much of it it crosses.

const TITLE := "Shooting range"
const KEYS := "Left click: shoot   |   R: new targets"

const TARGETS := 1
const WALLS := 2
## How many metres of ball a shot can pass through.
const SHOT_ENERGY := 4.0
const MAX_RANGE := 100.0

@export var ball_mesh: SphereMesh

var index := SpatialIndex3D.new()
## The energy with which the last shot reached each ball.
var energies: Array[float] = []

var _time := 0.0

@onready var _camera: Camera3D = $Camera
@onready var _targets: Node3D = $Targets
@onready var _tracer: MeshInstance3D = $Tracer


func _ready() -> void:
	for wall: MeshInstance3D in $Walls.get_children():
		index.add_box(wall.global_transform * wall.get_aabb(), WALLS)
	set_up_targets()
	shoot(Vector3(3, 1.5, 6), Vector3(-0.01, 0, -1))


func _process(delta: float) -> void:
	_time += delta
	for row: Node3D in _targets.get_children():
		row.position.x = 0.3 * sin(_time + row.position.z)
	index.sync_nodes()


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		shoot(_camera.project_ray_origin(click.position), _camera.project_ray_normal(click.position))
	elif event is InputEventKey and event.is_pressed() and (event as InputEventKey).keycode == KEY_R:
		set_up_targets()


func set_up_targets() -> void:
	for row: Node3D in _targets.get_children():
		row.free()
	# Their balls leave the index along with the freed nodes.
	index.sync_nodes()
	for depth: int in 10:
		var row := Node3D.new()
		row.position.z = -2.0 * depth
		_targets.add_child(row)
		for column: int in range(-4, 5):
			for level: int in 3:
				_add_target(row, Vector3(1.5 * column, 1.5 * level + 1.5, 0), randf_range(0.3, 0.6))


func shoot(origin: Vector3, direction: Vector3) -> void:
	var energy := SHOT_ENERGY
	var reach := MAX_RANGE
	energies.clear()
	for hit: RayHit3D in index.iter_ray(origin, direction, MAX_RANGE, TARGETS | WALLS):
		if index.get_layers(hit.id) == WALLS:
			reach = hit.distance
			break
		_mark(hit.data, energy)
		energy -= hit.exit_distance - hit.distance
		if energy <= 0.0:
			reach = hit.exit_distance + energy
			break
	_show_tracer(origin + Vector3.DOWN * 0.3, origin + direction.normalized() * reach)


func get_statistics() -> String:
	var steps := energies.map(func(energy: float) -> String: return "%d%%" % (100.0 * energy / SHOT_ENERGY))
	return "The last shot entered %d balls, with energy: %s" % [energies.size(), ", ".join(steps)]


func _add_target(row: Node3D, place: Vector3, radius: float) -> void:
	var target := MeshInstance3D.new()
	target.mesh = ball_mesh
	target.position = place
	target.scale = Vector3.ONE * radius / ball_mesh.radius
	row.add_child(target)
	index.add_node(target, radius, TARGETS)


## Paints a target from red, for a shot at full energy, to blue, for a spent one.
func _mark(target: MeshInstance3D, energy: float) -> void:
	energies.append(energy)
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color.from_hsv(0.66 * (1.0 - energy / SHOT_ENERGY), 0.9, 1.0)
	paint.emission_enabled = true
	paint.emission = paint.albedo_color * 0.5
	target.material_override = paint


func _show_tracer(from: Vector3, to: Vector3) -> void:
	var turn := Basis(Quaternion(Vector3.UP, from.direction_to(to)))
	_tracer.transform = Transform3D(turn * Basis.from_scale(Vector3(1, from.distance_to(to), 1)), from.lerp(to, 0.5))
