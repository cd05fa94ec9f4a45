# physics: GodotPhysics3D
extends TestCase
## The weak spots of Godot Physics' height maps.

const Grounds := preload("grounds.gd")
const RAYS := 10_000
const BALLS := 100

var _random := RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 1


func test_slanting_rays_meet_gentle_ground() -> void:
	for cell: float in [1.0, 0.3, 30.0]:
		var height_at := func(x, z): return 2.0 * cell * sin(x * 0.05) * cos(z * 0.04)
		var terrain := Grounds.add_terrain(self, Grounds.map_of(Vector2i(257, 257), height_at, Vector2.ONE * cell))
		var space := terrain.get_world_3d().direct_space_state
		var misses := 0
		for ray in RAYS:
			var from := Vector3(_random.randf_range(-60, 60), 20, _random.randf_range(-60, 60))
			# Games often cast from round positions, which lie on the grid's lines.
			from = from.round() if ray % 2 else from
			var to := from + Vector3(_random.randf_range(-60, 60), -30, _random.randf_range(-60, 60))
			misses += int(space.intersect_ray(PhysicsRayQueryParameters3D.create(from * cell, to * cell)).is_empty())
		check(misses <= 1, "%d of %d miss cells of %s m" % [misses, RAYS, cell])
		terrain.free()


## The engine trips a ball on the edges of a height map's own triangles. One path's hops are luck, so this takes many.
func test_a_frictionless_ball_hops_no_more_than_on_one_bare_shape() -> void:
	Grounds.add_terrain(self, Grounds.flat(129))
	var bare := CollisionShape3D.new()
	bare.shape = HeightMapShape3D.new()
	bare.shape.map_width = 129
	bare.shape.map_depth = 129
	var body := StaticBody3D.new()
	body.collision_layer = 2
	body.add_child(bare)
	add_child(body)

	var hops := {}
	for _path in BALLS:
		var heading := Vector3.RIGHT.rotated(Vector3.UP, _random.randf() * TAU)
		var start := Vector3(_random.randf_range(-9, 9), 0.5, _random.randf_range(-9, 9)) - heading * 50.0
		for mask: int in [1, 2]:
			var ball := Grounds.add_ball(self, start)
			ball.collision_layer = 0
			ball.collision_mask = mask
			ball.physics_material_override = PhysicsMaterial.new()
			ball.physics_material_override.friction = 0.0
			ball.linear_velocity = heading * 20.0
			hops[ball] = 0.0
	for _frame in 240:
		await physics_frames()
		for ball: RigidBody3D in hops:
			hops[ball] = maxf(hops[ball], ball.position.y - 0.5)
	var means := [0.0, 0.0]
	for ball: RigidBody3D in hops:
		means[ball.collision_mask - 1] += hops[ball] / BALLS
	remark("the highest hop averages %.2f m on the terrain, and %.2f m on a bare shape" % means)
	check(means[0] <= means[1] * 1.1, str(means))
