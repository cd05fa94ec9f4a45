extends Node2D
## 10,000 enemies chase the player round turned walls. All of them live in one SpatialIndex2D, and so does their past.

const TITLE := "Horde"
const KEYS := "WASD or arrows: run   |   Hold left click: piercing shots   |   Hold R: rewind time"

const ENEMIES := 1
const WALLS := 2
const PLAYER := 4

const COUNT := 10_000
const ARENA := Rect2(0, 40, 1280, 680)
const ENEMY_RADIUS := 2.2
const ENEMY_SPEED := 45.0
## How far ahead an enemy sees a wall.
const FORESIGHT := 14.0
const PLAYER_RADIUS := 9.0
const PLAYER_SPEED := 170.0
const SHOT_SPEED := 900.0
const SHOT_RADIUS := 1.5
## How many enemies one shot goes through.
const SHOT_KILLS := 12
const REMEMBERED_FRAMES := 300

var index := SpatialIndex2D.new()
var player: int
var enemies := PackedInt64Array()
var kills := 0
var past: Array[Moment] = []

## Each shot's position in x and y, its heading in z, and in w the kills that it has left.
var _shots := PackedVector4Array()
var _aim := ARENA.position
var _is_firing := false
var _held := {}
var _random := RandomNumberGenerator.new()
var _crowd_usec := 0

@onready var _discs: MultiMeshInstance2D = $Enemies


func _ready() -> void:
	_random.seed = 1
	# The enemies' order then depends only on their ids, so the same play after a rewind has the same end.
	index.sorted = true
	_build_walls()
	player = index.add_ball(ARENA.get_center(), PLAYER_RADIUS, PLAYER)
	var centers := PackedVector2Array()
	while centers.size() < COUNT:
		var center := ARENA.position + ARENA.size * Vector2(_random.randf(), _random.randf())
		if center.distance_to(ARENA.get_center()) > 130.0:
			centers.append(center)
	enemies = index.add_balls(centers, [ENEMY_RADIUS], ENEMIES)


func _process(delta: float) -> void:
	if _is_held(KEY_R):
		rewind()
	else:
		advance(minf(delta, 1.0 / 30.0))
	index.write_multimesh(_discs.multimesh, enemies)
	_discs.modulate = Color(0.45, 0.7, 1.0) if _is_held(KEY_R) else Color(0.93, 0.33, 0.3)
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_aim = (make_input_local(event) as InputEventMouse).position
	if event is InputEventMouseButton and (event as InputEventMouseButton).button_index == MOUSE_BUTTON_LEFT:
		_is_firing = event.is_pressed()
	elif event is InputEventKey:
		_held[(event as InputEventKey).keycode] = event.is_pressed()


func advance(delta: float) -> void:
	past.append(Moment.new(index.snapshot(), _shots.duplicate(), kills, _random.state))
	if past.size() > REMEMBERED_FRAMES:
		past.pop_front()
	_run(delta)
	_chase(delta)
	if _is_firing:
		var muzzle := index.get_center(player)
		var heading := muzzle.angle_to_point(_aim) + _random.randf_range(-0.12, 0.12)
		_shots.append(Vector4(muzzle.x, muzzle.y, heading, SHOT_KILLS))
	_fly_shots(delta)


func rewind() -> void:
	if past.is_empty():
		return
	var moment: Moment = past.pop_back()
	index.restore(moment.snapshot)
	enemies = index.query_ball(Vector2.ZERO, INF, ENEMIES)
	_shots = moment.shots
	kills = moment.kills
	_random.state = moment.random_state


func get_statistics() -> String:
	var figures: Array = [enemies.size(), _crowd_usec / 1000.0, kills, past.size()]
	return "%d enemies moved in %.1f ms   |   %d shot   |   %d frames to rewind" % figures


func _draw() -> void:
	for wall: int in index.query_ball(Vector2.ZERO, INF, WALLS):
		var size: Vector2 = index.get_data(wall)
		draw_set_transform_matrix(index.get_transform(wall))
		draw_rect(Rect2(-size / 2.0, size), Color(0.62, 0.67, 0.75))
	draw_set_transform_matrix(Transform2D.IDENTITY)
	for shot: Vector4 in _shots:
		var tip := Vector2(shot.x, shot.y)
		draw_line(tip - Vector2.from_angle(shot.z) * 12.0, tip, Color.GOLD, SHOT_RADIUS * 2.0)
	draw_circle(index.get_center(player), PLAYER_RADIUS, Color.SPRING_GREEN)


func _build_walls() -> void:
	for cell: int in 45:
		var center := ARENA.position + ARENA.size * Vector2((cell % 9 + 0.5) / 9.0, (floorf(cell / 9.0) + 0.5) / 5.0)
		if center.distance_to(ARENA.get_center()) > 1.0:
			var size := Vector2(_random.randf_range(50.0, 105.0), 8.0)
			index.set_data(index.add_oriented_box(Transform2D(_random.randf() * PI, center), size, WALLS), size)


func _run(delta: float) -> void:
	var right := float(_is_held(KEY_D) or _is_held(KEY_RIGHT)) - float(_is_held(KEY_A) or _is_held(KEY_LEFT))
	var down := float(_is_held(KEY_S) or _is_held(KEY_DOWN)) - float(_is_held(KEY_W) or _is_held(KEY_UP))
	var from := index.get_center(player)
	var to := (from + Vector2(right, down).normalized() * PLAYER_SPEED * delta).clamp(ARENA.position, ARENA.end)
	index.move(player, index.slide_many([from], [to], PLAYER_RADIUS, WALLS)[0])


## Each enemy heads for the player. One that sees a wall in the way follows it, to the end that makes the shorter trip.
func _chase(delta: float) -> void:
	var target := index.get_center(player)
	var centers := index.get_centers(enemies)
	var motions := centers.duplicate()
	var ahead := centers.duplicate()
	for i: int in centers.size():
		motions[i] = centers[i].direction_to(target) * ENEMY_SPEED * delta
		ahead[i] = centers[i].move_toward(target, FORESIGHT)
	var sightings := index.raycast_from_many(enemies, ahead, WALLS)
	var seers := sightings.rays
	var walls := sightings.ids
	for i: int in seers.size():
		var wall := index.get_transform(walls[i])
		var side := signf(wall.x.dot(centers[seers[i]].lerp(target, 0.05) - wall.origin))
		motions[seers[i]] = wall.x * side * ENEMY_SPEED * delta

	var start := Time.get_ticks_usec()
	index.move_crowd(enemies, motions, WALLS, ENEMIES | PLAYER)
	_crowd_usec = Time.get_ticks_usec() - start


## A shot kills the enemies on its way in order, until it has none left in it or meets a wall.
func _fly_shots(delta: float) -> void:
	var from := PackedVector2Array()
	var to := PackedVector2Array()
	for shot: Vector4 in _shots:
		from.append(Vector2(shot.x, shot.y))
		to.append(from[-1] + Vector2.from_angle(shot.z) * SHOT_SPEED * delta)
	var hits := index.pierce_many(from, to, SHOT_KILLS, ENEMIES | WALLS, SHOT_RADIUS)
	var shooters := hits.rays
	var victims := hits.ids
	for i: int in victims.size():
		if _shots[shooters[i]].w <= 0.0 or not index.has(victims[i]):
			continue
		if index.get_layers(victims[i]) == WALLS:
			_shots[shooters[i]].w = 0.0
		else:
			_shots[shooters[i]].w -= 1.0
			_replace(victims[i])
	var flying := PackedVector4Array()
	for i: int in _shots.size():
		if _shots[i].w > 0.0 and ARENA.has_point(to[i]):
			flying.append(Vector4(to[i].x, to[i].y, _shots[i].z, _shots[i].w))
	_shots = flying
	if not victims.is_empty():
		enemies = index.query_ball(Vector2.ZERO, INF, ENEMIES)


## For each enemy that dies, another comes in from a side.
func _replace(enemy: int) -> void:
	index.remove(enemy)
	kills += 1
	var entrance := Vector2(_random.randi_range(0, 1), _random.randf())
	index.add_ball(ARENA.position + ARENA.size * entrance, ENEMY_RADIUS, ENEMIES)


func _is_held(key: Key) -> bool:
	return _held.get(key, false)


## All that a frame changes.
class Moment:
	var snapshot: PackedByteArray
	var shots: PackedVector4Array
	var kills: int
	var random_state: int

	func _init(index_bytes: PackedByteArray, flying: PackedVector4Array, kill_count: int, state: int) -> void:
		snapshot = index_bytes
		shots = flying
		kills = kill_count
		random_state = state
