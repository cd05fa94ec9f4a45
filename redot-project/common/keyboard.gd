extends RefCounted
## The keys that move someone over a terrain.

const GRAVITY := 18.0


## WASD along the ground, with Q down and E up. Each part is -1, 0 or 1.
static func push() -> Vector3:
	return Vector3(_axis(KEY_A, KEY_D), _axis(KEY_Q, KEY_E), _axis(KEY_W, KEY_S))


## One physics step of a body that WASD moves along the ground, and that Space makes jump.
static func walk(body: CharacterBody3D, speed: float, jump_speed: float, delta: float) -> void:
	var heading := body.basis * (push() * Vector3(1.0, 0.0, 1.0)).normalized()
	body.velocity = heading * speed + Vector3.UP * (body.velocity.y - GRAVITY * delta)
	if body.is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		body.velocity.y = jump_speed
	body.move_and_slide()


static func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
