extends CharacterBody3D
## Someone who cruises over a terrain until the keys or the mouse take over, and who can land and walk.

enum Mode { WAITING, CRUISING, FLYING, LANDING, WALKING }

const Keyboard := preload("keyboard.gd")

const KEYS: String = "L: land or take off   WASD, Q, E: move   Right drag: look   Space: cruise, or jump"

const WALKING_SPEED := 6.0
const JUMP_SPEED := 6.0
## In the air, a second's travel is the height above the ground times this, and the least speed on top.
const SPEED_PER_HEIGHT := 0.4
const LEAST_SPEED := 15.0
const LEAST_CLEARANCE := 0.2
const RADIANS_A_PIXEL := 0.004

@export var terrain: CdlodTerrain

var mode := Mode.WAITING
var cruising_height := 500.0
## The last ground that was below. There is none off the map, or over a hole.
var _ground := 0.0

@onready var camera: Camera3D = $Camera


func _process(delta: float) -> void:
	# A slow frame must not become a leap.
	delta = minf(delta, 0.05)
	var ground := terrain.get_height(position)
	if not is_nan(ground):
		_ground = ground
	elif mode >= Mode.LANDING:
		mode = Mode.FLYING
	if mode <= Mode.CRUISING and Keyboard.push() != Vector3.ZERO:
		mode = Mode.FLYING
	match mode:
		Mode.WAITING:
			mode = Mode.WAITING if terrain.is_loading() else Mode.CRUISING
		Mode.CRUISING:
			_cruise(delta)
		Mode.FLYING:
			position += camera.global_basis * Keyboard.push() * _air_speed() * delta
		Mode.LANDING:
			_descend(delta)
	if mode != Mode.WALKING:
		position.y = maxf(position.y, _ground + LEAST_CLEARANCE)


func _physics_process(delta: float) -> void:
	if mode == Mode.WALKING:
		Keyboard.walk(self, WALKING_SPEED, JUMP_SPEED, delta)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if motion != null and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		rotate_y(-motion.relative.x * RADIANS_A_PIXEL)
		camera.rotation.x = clampf(camera.rotation.x - motion.relative.y * RADIANS_A_PIXEL, -1.5, 1.5)
	elif key != null and key.pressed and not key.echo:
		if key.keycode == KEY_L:
			mode = Mode.CRUISING if mode >= Mode.LANDING else Mode.LANDING
		elif key.keycode == KEY_SPACE and mode != Mode.WALKING:
			mode = Mode.FLYING if mode == Mode.CRUISING else Mode.CRUISING


## Hovers over `place`, and sets off once the ground there has loaded.
func arrive(place: Vector3) -> void:
	var ground := terrain.get_height(place)
	_ground = 0.0 if is_nan(ground) else ground
	position = Vector3(place.x, _ground + cruising_height, place.z)
	mode = Mode.WAITING


func get_clearance() -> float:
	return position.y - _ground


func _cruise(delta: float) -> void:
	var is_edge_ahead := is_nan(terrain.get_height(position - basis.z * 2.0 * cruising_height))
	if is_edge_ahead:
		rotate_y(0.4 * delta)
	position -= basis.z * _air_speed() * delta
	position.y += (cruising_height - get_clearance()) * 0.3 * delta


func _descend(delta: float) -> void:
	position.y -= 4.0 * _air_speed() * delta
	camera.rotation.x = move_toward(camera.rotation.x, 0.0, 0.2 * delta)
	if get_clearance() <= LEAST_CLEARANCE:
		position.y = _ground + LEAST_CLEARANCE
		velocity = Vector3.ZERO
		mode = Mode.WALKING


func _air_speed() -> float:
	return LEAST_SPEED + SPEED_PER_HEIGHT * absf(get_clearance())
