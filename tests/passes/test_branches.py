"""Dead branches go, and control flow stays structured."""
import unittest

from frame import PassTest, compute


class Branches(PassTest):
    def test_a_loop_that_never_repeats(self):
        for condition in ("%false", "%F"):
            self.check(compute(f"""OpBranch %head
                %head = OpLabel  OpLoopMerge %merge %continue None  OpBranch %body
                %body = OpLabel  OpStore %out %u1  OpBranchConditional %x_set %merge %rest
                %rest = OpLabel  OpStore %out %u2  OpBranch %continue
                %continue = OpLabel  OpBranchConditional {condition} %head %merge
                %merge = OpLabel"""), gives={0: 2, 1: 1})

    def test_a_loop_of_one_block_that_never_repeats(self):
        self.check(compute("""OpBranch %head
            %head = OpLabel  %i = OpPhi %uint %x %entry %next %head  %next = OpIAdd %uint %i %u1
            OpLoopMerge %merge %head None  OpBranchConditional %F %head %merge
            %merge = OpLabel  OpStore %out %next"""), gives={4: 5})

    def test_a_constant_if_leaves_no_reference_to_its_header(self):
        self.check(compute("""OpBranch %header
            %header = OpLabel  OpSelectionMerge %merge None  OpBranchConditional %F %then %merge
            %then = OpLabel  %dead = OpIMul %uint %x %u9  OpBranch %merge
            %merge = OpLabel  %value = OpPhi %uint %dead %then %x %header  OpStore %out %value""",
                           notes='OpName %header "header"  OpName %dead "dead"'),
                   lacks=["Merge", "OpPhi", "dead", "uint_9"], counts={"OpLabel": 1}, gives={4: 4})

    def test_a_constant_if_with_a_bare_exit_to_its_merge(self):
        self.check(compute("""OpSelectionMerge %merge None  OpBranchConditional %T %then %else
            %then = OpLabel  OpStore %out %u1  OpBranchConditional %x_set %merge %rest
            %rest = OpLabel  OpStore %out %u2  OpBranch %merge
            %else = OpLabel  OpStore %out %u9  OpBranch %merge
            %merge = OpLabel"""), lacks=["uint_9"], counts={"OpSelectionMerge": 1},
                   gives={0: 2, 1: 1})

    def test_a_constant_switch_whose_live_case_breaks_from_an_if(self):
        self.check(compute("""OpSelectionMerge %merge None  OpSwitch %N %merge 1 %dead 2 %live
            %dead = OpLabel  OpStore %out %u9  OpBranch %merge
            %live = OpLabel  OpStore %out %u1
            OpSelectionMerge %rest None  OpBranchConditional %x_set %break %rest
            %break = OpLabel  OpBranch %merge
            %rest = OpLabel  OpStore %out %u2  OpBranch %merge
            %merge = OpLabel"""), has=[r"OpSwitch %\w+ %\w+$"], lacks=["uint_9"],
                   gives={0: 2, 1: 1})

    def test_a_constant_switch_falls_through(self):
        shader = compute("""OpSelectionMerge %merge None  OpSwitch %N %default 1 %one 2 %two
            %one = OpLabel  OpBranch %two
            %two = OpLabel  %a = OpPhi %uint %u1 %one %u2 %entry  OpBranch %merge
            %default = OpLabel  OpBranch %merge
            %merge = OpLabel  %b = OpPhi %uint %a %two %u3 %default  OpStore %out %b""")
        for value, result in [(1, 1), (2, 2), (7, 3)]:
            self.check(shader, f"--spec 2={value}", lacks=["OpSwitch", "OpPhi"], gives={0: result})

    def test_an_unreachable_block_that_is_a_merge_and_a_continue_target(self):
        """Today's rules forbid this input, but older compilers made it."""
        self.check(compute("""OpBranch %head
            %head = OpLabel  OpLoopMerge %merge %both None  OpBranch %body
            %body = OpLabel  OpSelectionMerge %both None  OpBranchConditional %x_set %then %else
            %then = OpLabel  OpStore %out %u1  OpBranch %merge
            %else = OpLabel  OpStore %out %u2  OpBranch %merge
            %both = OpLabel  OpBranch %head
            %merge = OpLabel"""), valid=False, gives={0: 2, 1: 1},
                   has=[r"(?s)(%\w+) = OpLabel\nOpLoopMerge.*OpBranch \1$|\A(?!.*OpLoopMerge)"])

    def test_a_header_phi_when_the_body_always_breaks(self):
        self.check(compute("""OpBranch %head
            %head = OpLabel  %i = OpPhi %uint %x %entry %next %continue
            OpLoopMerge %merge %continue None  OpBranchConditional %x_set %body %merge
            %body = OpLabel  OpStore %out %i  OpBranchConditional %T %merge %continue
            %continue = OpLabel  %next = OpIAdd %uint %i %u1  OpBranch %head
            %merge = OpLabel"""), lacks=["OpIAdd"], gives={0: 0, 6: 6})

    def test_a_header_phi_is_not_taken_for_its_first_value(self):
        self.check(compute("""OpBranch %head
            %head = OpLabel  %first = OpPhi %bool %T %entry %false %continue
            %i = OpPhi %uint %u0 %entry %next %continue
            OpLoopMerge %merge %continue None  OpBranchConditional %first %continue %merge
            %continue = OpLabel  %next = OpIAdd %uint %i %u3  OpBranch %head
            %merge = OpLabel  OpStore %out %i"""), gives={0: 3})

    def test_a_loop_that_does_nothing_goes_from_inside_another(self):
        self.check(compute("""OpBranch %outer
            %outer = OpLabel  OpStore %out %u1  OpLoopMerge %end %latch None  OpBranch %head
            %head = OpLabel  %i = OpPhi %uint %u0 %outer %next %continue
            OpLoopMerge %merge %continue None  OpBranch %test
            %test = OpLabel  %more = OpULessThan %bool %i %x
            OpBranchConditional %more %continue %merge
            %continue = OpLabel  %next = OpIAdd %uint %i %u1  OpBranch %head
            %merge = OpLabel  OpSelectionMerge %join None  OpBranchConditional %x_set %set %join
            %set = OpLabel  OpStore %out %u2  OpBranch %end
            %join = OpLabel  OpBranch %latch
            %latch = OpLabel  %again = OpIEqual %bool %x %u9  OpBranchConditional %again %outer %end
            %end = OpLabel"""), counts={"OpLoopMerge": 1}, gives={0: 1, 3: 2})

    def test_a_new_dominator_comes_first(self):
        self.check(compute("""OpSelectionMerge %merge None  OpBranchConditional %T %then %merge
            %merge = OpLabel  %value = OpPhi %uint %inner %inner_merge %u9 %entry
            OpStore %out %value  OpBranch %end
            %then = OpLabel  OpSelectionMerge %inner_merge None
            OpBranchConditional %x_set %set %inner_merge
            %set = OpLabel  OpBranch %inner_merge
            %inner_merge = OpLabel  %inner = OpPhi %uint %u1 %set %u2 %then  OpBranch %merge
            %end = OpLabel"""), lacks=["uint_9"], gives={0: 2, 1: 1})

    COLLAPSING_PHI = """%sum = OpIAdd %uint %x %u1
        OpSelectionMerge %merge None  OpBranchConditional %F %then %merge
        %then = OpLabel  OpBranch %merge
        %merge = OpLabel  %phi = OpPhi %uint %u9 %then %sum %entry  OpStore %out %phi"""

    def test_a_collapsed_phi_does_not_decorate_its_input(self):
        self.check(compute(self.COLLAPSING_PHI + " OpStore %in %sum",
                           notes='OpName %sum "sum"  OpDecorate %phi RelaxedPrecision'),
                   has=["%sum = OpIAdd"], lacks=["OpDecorate %sum", "uint_9"])

    def test_a_collapsed_phi_stays_non_uniform(self):
        self.check(compute(self.COLLAPSING_PHI, notes="OpDecorate %phi NonUniform", head="""
            OpCapability ShaderNonUniform  OpExtension "SPV_EXT_descriptor_indexing" """),
                   has=[r"(?s)OpDecorate (%\w+) NonUniform.*OpStore %\w+ \1$"], gives={4: 5})

    def test_a_null_condition_is_false(self):
        self.check(compute("""OpSelectionMerge %merge None  OpBranchConditional %null %then %else
            %then = OpLabel  OpStore %out %u9  OpBranch %merge
            %else = OpLabel  OpStore %out %u2  OpBranch %merge
            %merge = OpLabel""", declare="%null = OpConstantNull %bool"),
                   lacks=["OpBranch", "uint_9"], gives={0: 2})

    def test_what_only_a_dead_branch_used_goes(self):
        self.check(compute("""OpSelectionMerge %merge None  OpBranchConditional %F %then %merge
            %then = OpLabel  %call = OpFunctionCall %void %dead_function  OpBranch %merge
            %merge = OpLabel  OpStore %out %u1""", notes="""
            OpName %dead_function "dead_function"  OpName %dead_variable "dead_variable"
            OpName %Dead "dead_type"  OpMemberName %Dead 0 "dead_member"
            OpDecorate %Dead Block  OpMemberDecorate %Dead 0 Offset 16
            OpDecorate %dead_variable DescriptorSet 0  OpDecorate %dead_variable Binding 5""",
                           declare="""%Dead = OpTypeStruct %uint
            %Dead_p = OpTypePointer StorageBuffer %Dead
            %dead_variable = OpVariable %Dead_p StorageBuffer""", functions="""
            %dead_function = OpFunction %void None %action  %start = OpLabel
            %cell = OpAccessChain %buffer_uint %dead_variable %u0  OpStore %cell %u9
            OpReturn OpFunctionEnd"""),
                   lacks=["dead", "Binding 5", "Offset 16", "uint_9", "float"], gives={0: 1})


def counting_loop(body, bound="%x", step="%u1", **rest):
    """for (i = 0; i < bound; i += step) body; out = 7"""
    return compute(f"""OpBranch %before  %before = OpLabel  OpBranch %head
        %head = OpLabel  %i = OpPhi %uint %u0 %before %next %continue
        %more = OpULessThan %bool %i {bound}
        OpLoopMerge %merge %continue None  OpBranchConditional %more %body %merge
        %body = OpLabel  {body}  OpBranch %continue
        %continue = OpLabel  %next = OpIAdd %uint %i {step}  OpBranch %head
        %merge = OpLabel  %last = OpAtomicIAdd %uint %out %u1 %u0 %u7""", **rest)


class Loops(PassTest):
    SHARED = "%shared_p = OpTypePointer Workgroup %uint  %shared = OpVariable %shared_p Workgroup"

    def test_a_loop_that_runs_no_times_goes(self):
        shader = counting_loop("OpStore %out %u9", bound="%N")
        self.check(shader, "--spec 2=0", lacks=["OpLoopMerge", "uint_9"], gives={0: 7})
        self.check(shader, "--spec 2=1", gives={0: 16})

    def test_a_counter_with_step_0_is_constant(self):
        shader = counting_loop("""OpStore %out %i  %stop = OpUGreaterThanEqual %bool %i %x
            OpBranchConditional %stop %merge %rest  %rest = OpLabel""", bound="%u9", step="%N")
        self.check(shader, "--spec 2=0", lacks=["OpPhi"], gives={0: 7})
        self.check(shader, "--spec 2=2", gives={3: 11})

    def test_a_loop_without_effect_goes(self):
        self.check(counting_loop(""), lacks=["OpLoopMerge"], gives={3: 7})

    def test_a_loop_that_waits_for_another_invocation_stays(self):
        self.check(counting_loop("%seen = OpLoad %uint %shared", step="%seen", declare=self.SHARED),
                   has=["OpLoopMerge"])

    def test_a_store_to_shared_memory_goes_only_if_nothing_reads_it(self):
        self.check(compute("OpStore %shared %x", declare=self.SHARED), lacks=["OpStore"])
        self.check(compute("""OpStore %shared %x  %r = OpAtomicIAdd %uint %shared %u2 %u0 %u1
            OpStore %out %r""", declare=self.SHARED), gives={6: 6})


class Locals(PassTest):
    VARIABLE = "%v = OpVariable %local_uint Function"

    def test_a_stored_constant_steers_a_branch(self):
        self.check(compute("""OpStore %v %N  %n = OpLoad %uint %v  %two = OpIEqual %bool %n %u2
            OpSelectionMerge %merge None  OpBranchConditional %two %then %merge
            %then = OpLabel  OpStore %v %u5  OpBranch %merge
            %merge = OpLabel  %r = OpLoad %uint %v  OpStore %out %r""", self.VARIABLE),
                   lacks=["OpBranch", "OpVariable .* Function"], gives={0: 5})

    def test_a_store_on_one_path_is_not_forwarded(self):
        self.check(compute("""OpStore %v %u1
            OpSelectionMerge %merge None  OpBranchConditional %x_set %then %merge
            %then = OpLabel  OpStore %v %u5  OpBranch %merge
            %merge = OpLabel  %r = OpLoad %uint %v  OpStore %out %r""", self.VARIABLE),
                   gives={0: 1, 1: 5})

    def test_a_store_that_only_the_next_iteration_reads_stays(self):
        self.check(compute("""OpStore %v %u0  OpBranch %head
            %head = OpLabel  %i = OpLoad %uint %v  OpStore %out %i  %more = OpULessThan %bool %i %x
            OpLoopMerge %merge %continue None  OpBranchConditional %more %continue %merge
            %continue = OpLabel  %next = OpIAdd %uint %i %u2  OpStore %v %next  OpBranch %head
            %merge = OpLabel""", self.VARIABLE), gives={0: 0, 5: 6})

    def test_a_store_that_nothing_reads_goes(self):
        self.check(compute("%a = OpIMul %uint %x %u9  OpStore %v %a  OpStore %out %u1",
                           self.VARIABLE), lacks=["OpIMul", "OpVariable .* Function"], gives={3: 1})

    def test_a_callee_reads_and_writes_the_variable(self):
        self.check(compute("""OpStore %v %u3  %call = OpFunctionCall %void %double %v
            %r = OpLoad %uint %v  OpStore %out %r""", self.VARIABLE,
                           declare="%signature = OpTypeFunction %void %local_uint", functions="""
            %double = OpFunction %void None %signature  %p = OpFunctionParameter %local_uint
            %start = OpLabel  %old = OpLoad %uint %p  %new = OpIAdd %uint %old %old
            OpStore %p %new  OpReturn OpFunctionEnd"""), gives={0: 6})

    def test_a_store_at_a_run_time_index_may_hit_any_element(self):
        self.check(compute("""%first = OpAccessChain %local_uint %a %u0  OpStore %first %u1
            %any = OpAccessChain %local_uint %a %x  OpStore %any %u5
            %r = OpLoad %uint %first  OpStore %out %r""", "%a = OpVariable %array_p Function",
                           declare="""%array = OpTypeArray %uint %u2
            %array_p = OpTypePointer Function %array"""), gives={0: 5, 1: 1})

    def test_a_negative_index_that_never_runs_does_not_become_an_invalid_constant(self):
        self.check(compute("""OpStore %i %K
            OpSelectionMerge %merge None  OpBranchConditional %x_set %then %merge
            %then = OpLabel  %index = OpLoad %int %i
            %cell = OpAccessChain %buffer_uint %data %u0 %index %u0  OpStore %cell %u1
            OpBranch %merge
            %merge = OpLabel  OpStore %out %u2""", "%i = OpVariable %int_p Function", declare="""
            %K = OpSpecConstant %int -1  %int_p = OpTypePointer Function %int"""), gives={0: 2})

    def test_an_unused_call_goes_only_if_it_has_no_effect(self):
        callee = """%callee = OpFunction %uint None %getter  %start = OpLabel
            %cell = OpAccessChain %buffer_uint %data %u0 %u0 %u1  {}  OpReturnValue %u1
            OpFunctionEnd"""
        for effect, calls, result in [("", 0, 0), ("OpStore %cell %u4", 1, 4)]:
            self.check(compute("%unused = OpFunctionCall %uint %callee",
                               declare="%getter = OpTypeFunction %uint",
                               functions=callee.format(effect)),
                       counts={"OpFunctionCall": calls}, gives={0: result})

    def test_initializers_and_memory_copies_are_stores(self):
        self.check(compute("""OpStore %v %u1  OpCopyMemory %v %w
            %r = OpLoad %uint %v  OpStore %out %r""",
                           self.VARIABLE + " %w = OpVariable %local_uint Function %u7"),
                   gives={0: 7})

    def test_an_extended_instruction_writes_through_its_pointer(self):
        self.check(compute("""OpStore %whole %f1  %real = OpConvertUToF %float %x
            %fraction = OpExtInst %float %glsl Modf %real %whole  %got = OpLoad %float %whole
            %r = OpConvertFToU %uint %got  OpStore %out %r""",
                           "%whole = OpVariable %float_p Function",
                           head='%glsl = OpExtInstImport "GLSL.std.450"',
                           declare="%float_p = OpTypePointer Function %float"), gives={8: 8})


if __name__ == "__main__":
    unittest.main()
