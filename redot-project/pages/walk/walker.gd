extends CharacterBody3D
## An ordinary third-person character. It needs to know nothing of the terrain.

const Keyboard := preload("res://common/keyboard.gd")

const SPEED := 8.0
const JUMP_SPEED := 7.0
const TURN_PER_PIXEL := 0.005

@onready var _head: Node3D = $Head


func _physics_process(delta: float) -> void:
	Keyboard.walk(self, SPEED, JUMP_SPEED, delta)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		rotate_y(-event.relative.x * TURN_PER_PIXEL)
		_head.rotation.x = clampf(_head.rotation.x - event.relative.y * TURN_PER_PIXEL, -1.4, 0.6)
