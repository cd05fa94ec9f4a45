# physics: GodotPhysics3D, Jolt Physics
extends TestCase
## Bodies on ground that is fetched as they go.

const Grounds := preload("../surface/grounds.gd")

var _terrain := CdlodTerrain.new()


func _ready() -> void:
	_terrain.heightmap = CdlodHeightmap.from_endless_noise(3)
	_terrain.heightmap.memory_budget = 1
	_terrain.origin_cell = Vector2i(1_000_000, -3_000_000)


func test_a_fast_vehicle_always_has_ground_under_it_while_the_origin_floats() -> void:
	var vehicle := Node3D.new()
	add_child(vehicle)
	_terrain.collision_targets = [vehicle]
	add_child(_terrain)
	for _frame in 200:
		# 300 m/s, and with no time to fetch anything ahead.
		vehicle.position += Vector3(4.03, 0, 3.01)
		if vehicle.position.x > 100.0:
			_terrain.origin_cell += Vector2i(100, 75)
			vehicle.position -= Vector3(100, 0, 75)
		vehicle.position.y = _terrain.get_height(vehicle.position)
		check_near(Grounds.solid_height(self, vehicle.position), vehicle.position.y, 0.05)
		await physics_frames()
	check(Grounds.probe(self, vehicle.position + Vector3.RIGHT * 150.0).is_empty(), "only near ground is solid")


func test_a_ball_rolls_on_the_ground_across_pages_and_a_change_of_origin() -> void:
	_terrain.origin_cell = Vector2i(256 * 4000, 256 * 4000)
	var start := Vector3(-3, 0, -3)
	var ball := Grounds.add_ball(self, start + Vector3.UP * (_terrain.get_height(start) + 0.8))
	_terrain.collision_targets = [ball]
	_terrain.collision_radius = 12.0
	add_child(_terrain)
	var crossed := {}
	for frame in 180:
		ball.linear_velocity = Vector3(5, minf(ball.linear_velocity.y, 3.0), 5)
		if frame == 90:
			_terrain.origin_cell += Vector2i(40, 0)
			ball.position.x -= 40.0
		await physics_frames()
		check(ball.position.y > _terrain.get_height(ball.position) + 0.3, "frame %d" % frame)
		crossed[_terrain.sample_at(ball.position) / 256] = true
	check(crossed.size() > 1)
