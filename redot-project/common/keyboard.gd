extends RefCounted
## The keys that move someone over a terrain.


## WASD along the ground, with Q down and E up. Each part is -1, 0 or 1.
static func push() -> Vector3:
	return Vector3(_axis(KEY_A, KEY_D), _axis(KEY_Q, KEY_E), _axis(KEY_W, KEY_S))


## The same along the ground alone, and of unit length unless it is zero.
static func heading() -> Vector3:
	return (push() * Vector3(1.0, 0.0, 1.0)).normalized()


static func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
