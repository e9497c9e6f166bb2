<!-- Drives to {goal}, and plans again once a second. After a failure, it waits and tries again. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Navigate">
    <RecoveryNode name="GetThere" number_of_retries="3">
      <PipelineSequence name="Drive">
        <RateController hz="1">
          <ComputePathToPose goal="{goal}" path="{path}"/>
        </RateController>
        <FollowPath path="{path}"/>
      </PipelineSequence>
      <Sequence name="Recover">
        <Wait wait_duration="2"/>
        <ClearEntireCostmap service_name="global_costmap/clear_entirely_global_costmap"/>
      </Sequence>
    </RecoveryNode>
  </BehaviorTree>
</root>
