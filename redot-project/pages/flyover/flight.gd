extends Camera3D
## A camera that tours a terrain by itself until the keys or the mouse take over. It stays above the ground.

const Keyboard := preload("res://common/keyboard.gd")

const KEYS: String = "\nWASD, Q, E: fly   right drag: look   Space: tour"

const TOUR_SECONDS := 150.0
## Where on its circle the tour begins: south of the middle, looking north.
const TOUR_START := 1.9
const SPEED := 80.0
const RADIANS_A_PIXEL := 0.004
const LEAST_CLEARANCE := 2.0

var is_touring := true
var _terrain: CdlodTerrain
var _extent := Vector2.ONE
var _relief := 0.0
var _angle := TOUR_START


func _process(delta: float) -> void:
	var push := Keyboard.push()
	if push != Vector3.ZERO:
		is_touring = false
		position += basis * push * SPEED * delta
	if is_touring:
		# A slow frame must not make the tour jump.
		_angle += TAU * minf(delta, 0.05) / TOUR_SECONDS
		_follow_tour()
	var ground := _terrain.get_height(position)
	if not is_nan(ground):
		position.y = maxf(position.y, ground + LEAST_CLEARANCE)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if motion != null and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		is_touring = false
		rotation.y -= motion.relative.x * RADIANS_A_PIXEL
		rotation.x = clampf(rotation.x - motion.relative.y * RADIANS_A_PIXEL, -1.5, 1.5)
	elif key != null and key.pressed and not key.echo and key.keycode == KEY_SPACE:
		is_touring = not is_touring


## Begins to circle ground that is `extent` wide and deep, and rises from 0 to `relief`.
func start_tour(terrain: CdlodTerrain, extent: Vector2, relief: float) -> void:
	_terrain = terrain
	_extent = extent
	_relief = relief
	_angle = TOUR_START
	is_touring = true
	far = 4.0 * extent.length() + relief
	_follow_tour()


func _follow_tour() -> void:
	var place := Vector2.from_angle(_angle) * _extent * 0.42
	position = Vector3(place.x, _relief + 25.0, place.y)
	look_at(Vector3(-0.15 * place.x, 0.35 * _relief, -0.15 * place.y))
