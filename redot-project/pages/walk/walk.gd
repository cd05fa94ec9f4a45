extends Node3D
## A character on the terrain. A click finds the ground with an exact ray and digs a crater there; drawing and
## collision follow by themselves, so balls roll in.

const TITLE: String = "Walk"
const KEYS: String = "W A S D: walk   Space: jump   Right drag: look   Click: blast a crater   B: roll a ball"
const BALL: PackedScene = preload("ball.tscn")
const MAX_BALLS := 40
const CRATER_RADIUS := 5.0

var craters := 0

@onready var terrain: CdlodTerrain = $Terrain
@onready var walker: CharacterBody3D = $Walker
@onready var balls: Node3D = $Balls
@onready var _camera: Camera3D = $Walker/Head/Arm/Camera
@onready var _dust: CPUParticles3D = $Dust


func _ready() -> void:
	set_heightmap(CdlodHeightmap.from_noise(Vector2i(1025, 1025), 7))
	_stand_at(Vector3(-112, 0, -306))


func _physics_process(_delta: float) -> void:
	# Only the ground near these is solid, which keeps collision cheap on a map of any size.
	terrain.collision_targets.assign([walker] + balls.get_children())
	var ground := terrain.get_height(walker.position)
	var is_buried := walker.position.y < ground - 0.2
	if is_buried:
		# A crater's rim has risen round the walker's feet.
		walker.position.y = ground
	elif is_nan(ground) and walker.velocity.y < -30.0:
		_stand_at(Vector3.ZERO)


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		var hit := terrain.raycast(
			_camera.project_ray_origin(event.position), _camera.project_ray_normal(event.position)
		)
		if hit != null:
			blast(hit.position)
	elif event is InputEventKey and event.physical_keycode == KEY_B:
		roll_ball()


func set_heightmap(map: CdlodHeightmap) -> void:
	terrain.heightmap = map
	_camera.far = maxf(4000.0, (Vector2(map.get_size()) * map.cell_size).length())
	_stand_at(Vector3.ZERO)


func get_statistics() -> String:
	return "%d craters, %d balls, at a height of %.1f m" % [craters, balls.get_child_count(), walker.position.y]


func blast(point: Vector3) -> void:
	var radius := maxf(CRATER_RADIUS, terrain.heightmap.cell_size.length() * 1.5)
	# A wide, low heap with a pit in it leaves a rim.
	terrain.sculpt(point, radius * 1.5, radius * 0.2)
	terrain.sculpt(point, radius, radius * -0.6)
	craters += 1
	_dust.position = point
	_dust.restart()


## Sends a ball towards the latest crater, or straight ahead.
func roll_ball() -> void:
	if balls.get_child_count() >= MAX_BALLS:
		balls.get_child(0).free()
	var aim := _dust.position - walker.position if craters > 0 else walker.basis.z * -10.0
	var heading := Vector3(aim.x, 0.0, aim.z).normalized()
	var ball: RigidBody3D = BALL.instantiate()
	ball.position = walker.position + heading * 1.5
	ball.position.y = maxf(terrain.get_height(ball.position), walker.position.y) + 0.8
	ball.linear_velocity = heading * clampf(aim.length(), 4.0, 20.0)
	balls.add_child(ball)


func _stand_at(point: Vector3) -> void:
	var height := terrain.get_height(point)
	walker.position = Vector3(point.x, 0.0 if is_nan(height) else height + 0.3, point.z)
	walker.velocity = Vector3.ZERO
	terrain.update_collision()
