<root BTCPP_format="4">
  <BehaviorTree ID="Order">
    <!-- Each step is followed by its undoing. A failure or a cancel undoes what was done, last first. -->
    <Saga>
      <Reserve item="{item}"/> <Release/>
      <Charge price="{price}"/> <Refund/>
      <Pick item="{item}" tote="{tote}"/> <PutBack/>
      <Pack tote="{tote}" parcel="{parcel}"/> <Unpack/>

      <!-- An expensive order waits for a signal that sets "approved". A wait has nothing to undo. -->
      <Timeout name="Approval" msec="{patience}" _skipIf="price &lt; 500">
        <WaitUntil>
          <ScriptCondition code="approved"/>
        </WaitUntil>
      </Timeout>
      <AlwaysSuccess/>

      <Ship parcel="{parcel}"/> <Recall/>
    </Saga>
  </BehaviorTree>
</root>
