<root main_tree_to_execute="Errand">
  <BehaviorTree ID="Errand">
    <RecoveryNode name="Errand" number_of_retries="3">
      <PipelineSequence>
        <RateController hz="400">
          <RecoveryNode name="ComputePathToPose">
            <ComputePathToPose/>
            <ClearEntireCostmap/>
          </RecoveryNode>
        </RateController>
        <RecoveryNode name="FollowPath">
          <FollowPath/>
          <ClearEntireCostmap/>
        </RecoveryNode>
      </PipelineSequence>
      <ReactiveFallback>
        <GoalUpdated/>
        <Sequence>
          <Wait/>
          <SubTree ID="Shuffle" name="first"/>
          <Wait/>
          <SubTree ID="Shuffle" name="second"/>
        </Sequence>
      </ReactiveFallback>
    </RecoveryNode>
  </BehaviorTree>
  <BehaviorTree ID="Shuffle">
    <Fallback>
      <BackUp/>
      <BackUp/>
    </Fallback>
  </BehaviorTree>
</root>
