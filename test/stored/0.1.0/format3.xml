<root main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <SequenceStar>
      <SetBlackboard output_key="{n}" value="2"/>
      <BlackboardCheckInt value_A="{n}" value_B="2">
        <Parallel success_threshold="2">
          <SubTreePlus ID="Wait" __autoremap="true" time="50"/>
          <SubTree ID="Wait" time="n"/>
          <RetryUntilSuccesful num_attempts="2"><AlwaysSuccess/></RetryUntilSuccesful>
        </Parallel>
      </BlackboardCheckInt>
    </SequenceStar>
  </BehaviorTree>
  <BehaviorTree ID="Wait">
    <Delay delay_msec="{time}"><AlwaysSuccess/></Delay>
  </BehaviorTree>
</root>
